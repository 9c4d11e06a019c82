package cilog

// mypyMarks has only what sets mypy apart. Its errors are read as any compiler's are.
func mypyMarks() []mark {
	return []mark{
		// A note explains the error before it, or answers reveal_type. It never fails a run.
		containing(": note: ", `\S+\.pyi?:[\d:]+ note: `, lineIgnored),
		prefixed(``, toolPassed, "Success: no issues found"),
		prefixed(`\d+ errors? in \d+ files? \(`, toolFailed, "Found "),
	}
}
