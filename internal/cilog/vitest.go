package cilog

func vitestMarks() []mark {
	return []mark{
		after(` +(?:\|.*?\| +)?(\S.*?) > (.+)`, vitestFailed, "FAIL"),
		after(` +(\S.*?) \[ .* \]$`, testFailed, "FAIL"),
		after(`(?:\S+\.[cm]?[jt]sx? > )?(.+?) (?:\d+ms )?\(retry x\d+\)`, testFlaky, "✓ "),
		after(`(?:\S+\.[cm]?[jt]sx? > )?(.+) \d+ms$`, testTicked, "× "),
		after(` +v\d\S* (.+)`, directoryChanges, "RUN"),
		after(` +\d+ passed`, toolPassed, "Test Files"),
		after(``, sectionEnds, "Test Files", "⎯⎯⎯"),
	}
}

func vitestFailed(r *plainReader, groups []string) bool {
	r.fail(groups[2]).declared = groups[1] + ":0"
	return true
}
