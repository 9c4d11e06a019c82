// Reads the exported review of the demo's last commit by keyboard.
import { checkLooks, expect, finish, isFirefox, page, picture, press, shows, targetIsInView } from "./tab.mts";

await expect(shows("Round tax per line"), shows("Make totals match"), shows("outcome not known"));

// The request stands beside its hunk, whose code is coloured.
await expect(
	`document.querySelector(".cause").getBoundingClientRect().right < document.querySelector(".file").getBoundingClientRect().left`,
	`getComputedStyle(document.querySelector(".file .k")).color != getComputedStyle(document.body).color`,
);
if (!isFirefox) {
	await page.setViewport({ width: 1200, height: 765, deviceScaleFactor: 1.5 });
	await picture("review");
}
await checkLooks("review-top");

await press(".hunk a");
await expect(targetIsInView, `document.querySelector(":target .diff .added").checkVisibility()`);

await finish("/review.html");
