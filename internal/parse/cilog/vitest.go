package cilog

func vitestMarks() []mark {
	return []mark{
		prefixed(` +(?:\|.*?\| +)?(\S.*?) > (.+)`, vitestFailed, "FAIL"),
		prefixed(` +(\S.*?) \[ .* \]$`, testFailed, "FAIL"),
		prefixed(`(?:\S+\.[cm]?[jt]sx? > )?(.+?) (?:\d+ms )?\(retry x\d+\)`, testFlaky, "✓ "),
		prefixed(`(?:\S+\.[cm]?[jt]sx? > )?(.+) \d+ms$`, testMarkedFailed, "× "),
		prefixed(` +v\d\S* (.+)`, directoryChanges, "RUN"),
		prefixed(` +\d+ passed`, toolPassed, "Test Files"),
		prefixed(``, sectionEnds, "Test Files", "⎯⎯⎯"),
	}
}

func vitestFailed(r *plainReader, groups []string) bool {
	r.fail(groups[2]).declared = groups[1] + ":0"
	return true
}
