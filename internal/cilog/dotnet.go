package cilog

// dotnetMarks note no test that passed: one run has each test once for every target framework.
func dotnetMarks() []mark {
	return []mark{
		after(`(\S.*) \[(?:< )?\d[\d hms]*s\]$`, testFailed, "Failed ", "X "),
		after(`(\S.*) \(\d[\d hms]*s\)$`, indentedTestFailed, "failed "), // Microsoft.Testing.Platform
		after(`(\S+)$`, testFailed, "Failed   "),                         // before .NET Core 3
		having(" [FAIL]", `(\S.*) \[FAIL\]$`, indentedTestFailed),        // xUnit
		afterNumber(`\) (?:Failed|Error) : (\S.*)`, testFailed),          // NUnit
		after(`\S.* \[(?:< )?\d[\d hms]*s\]$`, sectionEnds, "Passed ", "Skipped "),
		having(" [SKIP]", `\S.* \[SKIP\]$`, sectionEnds),
		after(` +\S`, sectionEnds, "Finished:"),
		after(``, toolPassed, "Passed!  - ", "Test Run Successful."),
		after(``, toolFailed, "Failed!  - ", "Test Run Failed."),
	}
}
