// Walks through every kind of served page by keyboard. One session has 1,000 steps and markup in every text.
// Another, "Price list", has 1,000 steps, two subagents and 22 commits.
import { checkLooks, expect, finish, isDark, isInView, page, press, shows, targetIsInView } from "./tab.mts";

const isAt = (path: string) => `location.pathname.startsWith(${JSON.stringify(path)})`;
const count = (selector: string) => `document.querySelectorAll(${JSON.stringify(selector)}).length`;

async function checkPage(name: string, ...conditions: string[]) {
	await expect(...conditions, `${count("script, img")} == 0`, `document.title != "owned"`);
	await checkLooks(name);
}

await checkPage("sessions", shows("Make the total test pass"));

await press("[type=search]", "Enter", "echo 777");
// Sessions with only one of the words follow the one that has both.
await checkPage("search", shows("its commits"), `document.querySelector("mark").textContent == "echo 777"`);

// The hit is on a later page of its session.
await press("dt a");
await expect(isAt("/session/"), targetIsInView, shows("601 to 800 of"));
await checkPage("step");

await page.goto(page.url().replace(/\?.*/, ""));
await checkPage("session", `${count(".step, .talk")} == 200`, `${count(".track .mark")} >= 4`);
await expect(`[...document.querySelectorAll(".track .mark")].map(mark => mark.getBoundingClientRect()).every((a, i, all) =>
	all.slice(0, i).every(b => Math.abs(a.x - b.x) >= a.width || Math.abs(a.y - b.y) >= a.height))`);

await press("[href*='only=failures']");
await expect(`${count(".step")} == 1`);
await checkPage("failures", shows("--- FAIL: TestNotes"), shows("</pre></details>"));

await page.goto(page.url().replace(/\?.*/, ""));
await press("a.subject");
await checkPage("commit", isAt("/commit"), shows("after a check had failed"), shows("+ remember the milk"));

await press("[href^='/blame?file=notes']");
await checkPage("file", isAt("/blame"), shows("remember the milk"), shows("</pre></details>"));

await press(".edit-step");
await expect(isAt("/session/"), targetIsInView, `document.querySelector(":target .diff .added").checkVisibility()`);

const { origin, host } = new URL(page.url());
await page.goto(`${origin}/commit/nope`);
await checkPage("error", shows("unknown revision"));

await press("[href='/files']");
await checkPage("files", isAt("/files"), shows("README.md"));

await press("[href='/stats']");
await checkPage("statistics", isAt("/stats"), `document.querySelector(".bar .traced[style]:not([style*=' 0%'])").offsetWidth > 0`);

await page.setViewport({ width: 390, height: 900 });
await expect(`[...document.querySelector(".card > .scroll tr").cells].slice(2).every(cell =>
	cell.checkVisibility() && cell.getBoundingClientRect().right <= innerWidth)`);
await page.setViewport({ width: 1200, height: 900 });

await press("[href='/history']");
await checkPage("history", isAt("/history"), shows("Open the shop"));

await press("[name=revision]", "Tab", "HEAD~1..HEAD");
await press("[formaction='/commit']");
await checkPage("range", shows("1 of 1 commit traced"), shows("the last check failed"));

await page.goto(`${origin}/history/`);
await press("[name=author]", "Tab", "Pat");
await press("button");
await checkPage("history-narrowed", shows("22 commits on 2 days"), `${count("h2.day")} == 2`);

await press(".chip");
await checkPage("conversation", shows("Price list"), shows("17 older commits"), `${count(".lane:not(.axis)")} == 3`,
	shows("floats round badly"), `${count(".prose table")} > 0`, `!${shows("echo 0.7")}`);
await press(".calls > summary");
await expect(shows("echo 0.7"));

const tree = page.url().replace(/[?#].*/, "");
await press("[href*='only=failures']");
await checkPage("subagent-failure", shows("--- FAIL: TestAudit"));

await page.goto(`${tree}?text=ECHO+20.41`);
await expect(isInView("mark"));

// The address has no fragment.
await page.goto(`${tree}?page=5`);
const step = await page.evaluate(`[...document.querySelectorAll(".calls .step > div")].at(-1).id.split("-").at(-1)`);
await page.goto(`${tree}?step=${step}`);
await expect(isInView(`[id$="-${step}"]`));

await page.goto(`${origin}/blame?file=prices.go`);
await checkPage("blame", shows("Add the price of product 21."));
await press(".run:last-child .before");
await expect(shows("Price20"), `!${shows("Price21")}`, isInView("[autofocus]"));

await press("[href*='theme=dark']");
await expect(isDark, shows("Price20"));
await press("[href='/stats']");
await expect(isAt("/stats"), isDark);

await finish(host);
