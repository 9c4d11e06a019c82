package cilog

func bazelMarks() []mark {
	const (
		target = `(@{0,2}[\w.~+-]*//\S*:\S+)`
		shard  = `(?: \((?:shard|run) [^)]*\))?`
	)
	return []mark{
		prefixed(target, testListed, "FAIL: ", "TIMEOUT: "),
		prefixed(target, testFlaky, "FLAKY: "),
		prefixed(`=* Test output for `+target+shard+`:$`, bazelOutput, "=========="),
		containing(" FLAKY", target+` +(?:\(.*cached\) )?FLAKY`, testFlaky),
		containing("//", target+` +(?:\(.*cached\) )?(?:FAILED|TIMEOUT) in `, testListed),
		prefixed(``, toolPassed, "INFO: Build completed successfully"),
		prefixed(`: Build did NOT complete`, toolFailed, "FAILED", "ERROR"),
	}
}

// bazelOutput may be that of a target which passed, with --test_output=all.
func bazelOutput(r *plainReader, groups []string) bool {
	if len(r.found.byName[groups[1]]) == 0 {
		return sectionEnds(r, groups)
	}
	r.fail(groups[1]).quotesTools = true
	return true
}
