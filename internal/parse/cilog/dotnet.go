package cilog

// dotnetMarks note no test that passed: one run has each test once for every target framework.
func dotnetMarks() []mark {
	return []mark{
		prefixed(`(\S.*) \[(?:< )?\d[\d hms]*s\]$`, testFailed, "Failed ", "X "),
		prefixed(`(\S.*) \(\d[\d hms]*s\)$`, indentedTestFailed, "failed "), // Microsoft.Testing.Platform
		prefixed(`(\S+)$`, testFailed, "Failed   "),                         // before .NET Core 3
		containing(" [FAIL]", `(\S.*) \[FAIL\]$`, indentedTestFailed),       // xUnit
		numbered(`\) (?:Failed|Error) : (\S.*)`, testFailed),                // NUnit
		prefixed(`\S.* \[(?:< )?\d[\d hms]*s\]$`, sectionEnds, "Passed ", "Skipped "),
		containing(" [SKIP]", `\S.* \[SKIP\]$`, sectionEnds),
		prefixed(` +\S`, sectionEnds, "Finished:"),
		prefixed(``, toolPassed, "Passed!  - ", "Test Run Successful."),
		prefixed(``, toolFailed, "Failed!  - ", "Test Run Failed."),
	}
}
