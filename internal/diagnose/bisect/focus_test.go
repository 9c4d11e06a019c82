package bisect

import (
	"strings"
	"testing"

	"provenance/internal/parse/cilog"
)

func named(test, file string) target {
	return target{Failure: cilog.Failure{Test: test, Place: cilog.Place{File: file}}, key: test}
}

func TestFocusOn(t *testing.T) {
	for _, c := range []struct{ command, test, file, want string }{
		{"go test -race ./...", "TestTax/half", "tax/tax_test.go", "go·test·-race·./tax·-v·-run=^(TestTax)$"},
		{"python3 -B -m pytest -q", "Tax.test_it[7]", "test_tax.py", "python3·-B·-m·pytest·-q·-rfEp·-k·test_it"},
		{"python3 -m unittest", "test_it", "test_tax.py", "python3·-m·unittest·-v·-k·test_it"},
		{"node --test a", "costs $(id); 5", "a.test.js", `node·--test·--test-name-pattern=(costs \$\(id\); 5)$·a`},
		{"pytest", "x or --evil", "test_tax.py", ""},
		{"pytest", "test_tax.py", "test_tax.py", ""},
		{"go test . -args -x", "TestTax", "tax_test.go", ""},
		{"sh -c pytest", "test_it", "test_tax.py", ""},
	} {
		got := focusOn([]target{named(c.test, c.file)}, strings.Fields(c.command), "")
		if strings.Join(got, "·") != c.want {
			t.Errorf("%s for %s is %q", c.command, c.test, got)
		}
	}
}

func TestATestIsSeenToPass(t *testing.T) {
	for _, c := range []struct {
		test, file, line string
		want             bool
	}{
		{"TestTax/half", "tax/a_test.go", "    --- PASS: TestTax/half (0.00s)", true},
		{"TestTax", "tax/a_test.go", "--- PASS: TestTaxes (0.00s)", false},
		{"TestTax", "tax/a_test.go", "ok  \tshop/tax\t0.1s", true},
		{"TestTax", "tax/a_test.go", "ok  \tshop/tax\t0.1s [no tests to run]", false},
		{"TestTax", "tax/a_test.go", "ok  \tshop/syntax\t0.1s", false},
		{"Tax.test_it[7]", "test_a.py", "PASSED test_a.py::Tax::test_it[7]", true},
		{"test_it", "test_a.py", "test_a.py ...      [ 50%]", true},
		{"test_it", "test_a.py", "test_a.py .F      [ 50%]", false},
		{"test_it", "test_a.py", "test_it (test_a.Tax.test_it) ... ok", true},
		{"cart › adds", "a.test.js", "  \x1b[32m✓\x1b[0m adds (3 ms)", true},
		{"cart › adds", "a.test.js", "  ✓ adds twice (3 ms)", false},
		{"cart › adds", "a.test.js", "PASS a.test.js", true},
		{"adds", "a.test.js", "ok 1 - adds # SKIP", false},
		{"tests::rounds", "src/lib.rs", "test tests::rounds ... ok", true},
	} {
		r := newRun(execution{exitCode: 1, passLines: passLinesIn(strings.NewReader(c.line))})
		if got := named(c.test, c.file).isSeenToPass(r); got != c.want {
			t.Errorf("%q shows %s to pass: %v", c.line, c.test, got)
		}
	}
}
