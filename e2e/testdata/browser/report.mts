// Reads the demo's triage report by keyboard.
import { checkLooks, expect, finish, isDark, isFirefox, page, picture, press, shows, targetIsInView } from "./tab.mts";

await expect(shows("most likely caused"), shows("TestRounding"), shows("Rates"));

// The theme follows the system's, which only Chromium lets a test change, until the reader chooses one.
if (!isFirefox) {
	await page.setViewport({ width: 1200, height: 1130, deviceScaleFactor: 1.5 });
	await picture("report");
	await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
	await expect(isDark);
}
await press("[name=theme]", "ArrowRight");
await expect(`!(${isDark})`);
await press("[name=theme]", "ArrowRight");
await expect(isDark);
await press("[name=theme]", "ArrowLeft");
await checkLooks("report-top");

// This edit is in a transcript that is still folded.
await press(".lane:nth-child(3) .mark.edit");
await expect(targetIsInView, `document.querySelector(":target .diff .added").checkVisibility()`);
await picture("report-step");

await press(":is(.step, .calls):not([open]) > summary");
await expect("document.activeElement.parentElement.open");

await finish("/report.html");
