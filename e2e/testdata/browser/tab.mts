// A tab of a headless browser, for the scripts beside this one.
// Their arguments: the browser's program, a directory for pictures, and the address to start at.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer, { type KeyInput } from "puppeteer-core";

const [executablePath, pictures, address] = process.argv.slice(2);
mkdirSync(pictures, { recursive: true });

export const isFirefox = basename(executablePath).startsWith("firefox");
const needsNoSandbox = !isFirefox && process.getuid?.() === 0;
const browser = await puppeteer.launch({
	browser: isFirefox ? "firefox" : "chrome",
	executablePath,
	args: needsNoSandbox ? ["--no-sandbox"] : [],
	defaultViewport: { width: 1200, height: 900 },
	timeout: 120_000,
});

export const page = await browser.newPage();
page.setDefaultTimeout(60_000);

const requests: string[] = [];
page.on("request", (request) => requests.push(request.url()));
await page.goto(address);

// A condition is an expression for the page.
export const shows = (text: string) => `document.body.innerText.includes(${JSON.stringify(text)})`;
export const fitsTheWindow = "document.documentElement.scrollWidth <= innerWidth";
const namesAreWhole = `[...document.querySelectorAll(".gist.mono, .rows .main")]
	.every(name => name.scrollWidth <= name.clientWidth)`;
export const isDark = String.raw`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`;
export const isInView = (selector: string) => `(target => target.checkVisibility() &&
	target.getBoundingClientRect().top >= 0 && target.getBoundingClientRect().top < innerHeight
)(document.querySelector(${JSON.stringify(selector)}))`;
export const targetIsInView = isInView(":target");

// Nothing holds while the next page loads.
const holds = (condition: string) => page.evaluate(`Boolean(${condition})`).catch(() => false);

/** Waits for each condition. */
export async function expect(...conditions: string[]) {
	for (const condition of conditions) {
		const deadline = Date.now() + 30_000;
		while (!(await holds(`document.readyState == "complete" && (${condition})`))) {
			if (Date.now() > deadline) {
				await picture("failed");
				assert.fail(`never true at ${page.url()}: ${condition}`);
			}
			await sleep(50);
		}
	}
}

/** Tabs to the next element that fits a selector, types a text there, and presses a key. */
export async function press(selector: string, key: KeyInput = "Enter", text = "") {
	for (let tabs = 0; !(await holds(`document.activeElement.matches(${JSON.stringify(selector)})`)); tabs++) {
		assert(tabs < 300, `the keyboard does not reach ${selector} at ${page.url()}`);
		await page.keyboard.press("Tab");
	}
	await page.keyboard.type(text);
	await page.keyboard.press(key);
}

export async function picture(name: string) {
	await page.screenshot({ path: join(pictures, `${name}.png`), captureBeyondViewport: false });
}

/** Checks the page as it is, and then in the dark on a phone. It leaves the keyboard's place alone. */
export async function checkLooks(name: string) {
	await expect(fitsTheWindow, `!(${isDark})`);
	await picture(name);

	await page.setViewport({ width: 390, height: 1200 });
	await page.evaluate(`document.documentElement.style.colorScheme = "dark"`);
	await expect("innerWidth == 390", fitsTheWindow, isDark, namesAreWhole);
	await picture(`${name}-narrow`);

	await page.setViewport({ width: 1200, height: 900 });
	await page.evaluate(`document.documentElement.style.colorScheme = ""`);
}

/** Closes the browser, and fails if a page asked for anything whose address lacks a text. */
export async function finish(ownAddress: string) {
	await browser.close();

	const isForeign = (url: string) => !url.startsWith("data:") && (!url.includes(ownAddress) || url.includes("owned"));
	assert.deepEqual(requests.filter(isForeign), []);

	// Firefox does not tell of the reading of a file.
	assert(requests.length > 0 || (isFirefox && address.startsWith("file:")), "not even the page's own request was seen");
}
