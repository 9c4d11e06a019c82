package cilog

import "slices"

func cargoMarks() []mark {
	return []mark{
		prefixed(`(.+) stdout ----$`, cargoTestFailed, "---- "),
		prefixed(`(.+?)(?: - should panic)? \.\.\. FAILED$`, cargoTestListed, "test "),
		prefixed(`(.+?)(?: - should panic)? \.\.\. ok$`, testPassed, "test "),
		prefixed(`(.*?)' (?:\(\d+\) )?panicked at (?:'(.*?)(?:', \S+)?$)?`, rustPanic, "thread '"),
		prefixed(`\S+ v\S+ \((.+)\)$`, directoryChanges, "Compiling ", "Checking "),
		prefixed(`(?:unittests )?\S+ \((\S+)\)$`, scopeStarts, "Running "),
		prefixed(`ok\.`, toolPassed, "test result: "),
		prefixed(``, sectionEnds, "failures:", "test result: "),
	}
}

func cargoTestFailed(r *plainReader, groups []string) bool {
	r.fail(groups[1]).quotesTools = true
	return true
}

// cargoTestListed takes up the panic that a test has printed before, as it does with --nocapture.
func cargoTestListed(r *plainReader, groups []string) bool {
	s := r.list(groups[1])
	panics := r.found.sections[doubtful]
	if i := slices.IndexFunc(panics, func(other *section) bool { return other.testID == s.testID }); i >= 0 {
		s.lines = panics[i].lines
	}
	return true
}

// rustPanic outside a failed test's report may be one that a test expects.
func rustPanic(r *plainReader, groups []string) bool {
	if !r.inTest() {
		name := groups[1]
		if name == "main" || name == "<unnamed>" {
			name = ""
		}
		r.start(&section{testID: r.id(name), grade: doubtful})
	}
	r.current.crashed()

	// Before Rust 1.73, the message was on this line.
	if message := groups[2]; message != "" {
		r.current.add(message)
	}
	return false
}
