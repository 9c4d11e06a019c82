// Walks through every kind of served page by keyboard. One session has 1,000 steps, and markup in every text.
import { checkLooks, expect, finish, page, press, shows, targetIsInView } from "./tab.mts";

const isAt = (path: string) => `location.pathname.startsWith(${JSON.stringify(path)})`;
const count = (selector: string) => `document.querySelectorAll(${JSON.stringify(selector)}).length`;

async function checkPage(name: string, ...conditions: string[]) {
	await expect(...conditions, `${count("script, img")} == 0`, `document.title != "owned"`);
	await checkLooks(name);
}

await checkPage("sessions", shows("Make the total test pass"));

await press("[type=search]", "Enter", "echo 777");
// Sessions with only one of the words follow the one that has both.
await checkPage("search", isAt("/search"), `document.querySelector("mark").textContent == "echo 777"`);

// The hit is on a later page of its session.
await press("dt a");
await expect(isAt("/session/"), targetIsInView, shows("601 to 800 of"));
await checkPage("step");

await page.goto(page.url().replace(/\?.*/, ""));
await checkPage("session", `${count(".step")} == 200`, `${count(".track .mark")} >= 4`);
await expect(`[...document.querySelectorAll(".track .mark")].map(mark => mark.getBoundingClientRect()).every((a, i, all) =>
	all.slice(0, i).every(b => Math.abs(a.x - b.x) >= a.width || Math.abs(a.y - b.y) >= a.height))`);

await press("[href*='only=failures']");
await expect(`${count(".step")} == 1`);
await press(".step > summary");
await checkPage("failures", shows("--- FAIL: TestNotes"), shows("</pre></details>"));

await page.goto(page.url().replace(/\?.*/, ""));
await press("a.sha");
await checkPage("commit", isAt("/commit"), shows("after a check had failed"));

await press("[href^='/blame']");
await checkPage("file", isAt("/blame"), shows("remember the milk"), shows("</pre></details>"));

await press(".origin [href^='/session/']");
await expect(isAt("/session/"), targetIsInView, `document.querySelector(":target .diff .add").checkVisibility()`);

const { origin, host } = new URL(page.url());
await page.goto(`${origin}/commit/nope`);
await checkPage("error", shows("unknown revision"));

await press("[href='/files']");
await checkPage("files", isAt("/files"), shows("README.md"));

await press("[href='/stats']");
await checkPage("statistics", isAt("/stats"), `document.querySelector(".bar .traced[style]:not([style*=' 0%'])").offsetWidth > 0`);

await press("[href='/history']");
await checkPage("history", isAt("/history"), shows("Open the shop"));

await press("[name=revision]", "Tab", "HEAD~1..HEAD");
await press("[formaction='/commit']");
await checkPage("review", shows("1 of 1 commit traced"), shows("the last check failed"));

await finish(host);
