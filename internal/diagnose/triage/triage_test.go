package triage

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"provenance/internal/testenv"
	"provenance/resolver"
	"provenance/sessionstore"
)

// A shop is a repository for the recorded project. Its first commit is empty.
type shop struct {
	t   *testing.T
	dir string
}

func newShop(t *testing.T) shop {
	s := shop{t, t.TempDir()}
	testenv.Git(t, s.dir, "init", "-q")
	s.commit("Start")
	testenv.Git(t, s.dir, "tag", "good")
	return s
}

func (s shop) commit(subject string) {
	testenv.Git(s.t, s.dir, "add", "-A")
	testenv.Git(s.t, s.dir, "commit", "-q", "--allow-empty", "-m", subject)
}

func (s shop) write(file, content string) {
	testenv.WriteFile(s.t, filepath.Join(s.dir, file), content)
}

func (s shop) replace(file, before, after string) {
	content, err := os.ReadFile(filepath.Join(s.dir, file))
	if err != nil || !strings.Contains(string(content), before) {
		s.t.Fatalf("%s lacks %q: %v", file, before, err)
	}
	s.write(file, strings.Replace(string(content), before, after, 1))
}

func (s shop) triage(log string) Report {
	store, err := sessionstore.Open(sessionstore.Options{})
	if err != nil {
		s.t.Fatal(err)
	}
	defer store.Close()

	request := Request{Range: "good..HEAD", Logs: []Log{{"log", strings.NewReader(log)}}}
	report, err := Run(s.t.Context(), &resolver.Resolver{Dir: s.dir, Store: store}, request)
	if err != nil {
		s.t.Fatal(err)
	}
	return report
}

func recorded(t *testing.T, name string) string {
	content, err := os.ReadFile(filepath.Join(testenv.Testdata(), "logs", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestEachToolsLogLeadsToTheFileWithTheBug(t *testing.T) {
	if testing.Short() {
		t.Skip("it ranks a long range for each of twenty logs")
	}
	testenv.Isolate(t)
	s := newShop(t)
	for _, file := range txtar.Parse([]byte(recorded(t, "shop.txtar"))).Files {
		s.write(file.Name, string(file.Data))
		s.commit(file.Name)
	}
	for culprits, logs := range map[string]string{
		"cart/total.go tax/round.go": "go-test.log go-test-verbose.log go-test-json.log",
		"broken/stock.go":            "go-build.log",
		"py/prices.py":               "pytest.log pytest.xml unittest.log",
		"web/src/basket.js":          "jest.log jest.xml vitest.log vitest.xml node-spec.log node-tap.log eslint.log",
		"web/src/price list.ts":      "tsc.log tsc-pretty.log",
		"rust/src/lib.rs":            "cargo-test.log cargo-build.log",
		"c/till.c":                   "gcc.log",
		"deploy.sh":                  "shellcheck.log",
	} {
		for log := range strings.FieldsSeq(logs) {
			var first []string
			for _, suspect := range s.triage(recorded(t, log)).Suspects[:1+strings.Count(culprits, ".go ")] {
				first = append(first, suspect.Subject)
			}
			if slices.Sort(first); strings.Join(first, " ") != culprits {
				t.Errorf("%s leads to %q, want %s", log, first, culprits)
			}
		}
	}
}

const (
	roundSource = `package tax

const base = 100

func Round(cents int) int {
	return scale(cents) / base
}

func scale(cents int) int {
	return cents*20 + 50
}

func Label() string {
	return "VAT"
}
`
	roundTest = `package tax

func TestRounding(t *testing.T) {
	if got := Round(2099); got != 420 {
		t.Errorf("got %d", got)
	}
}

func TestLabel(t *testing.T) {
	Label()
}
`
	roundLog = "--- FAIL: TestRounding (0.00s)\n    round_test.go:5: got 419\nFAIL\tshop/tax\t0.01s\n"
)

func TestRanking(t *testing.T) {
	testenv.Isolate(t)
	breakScale := func(s shop) { s.replace("tax/round.go", " + 50", "") }
	for name, c := range map[string]struct {
		culprit, later func(shop)
		log            string
		place, reason  string
	}{
		"code that the test reaches": {
			culprit: breakScale,
			place:   "tax/round.go:10",
			reason:  "changed scale in tax/round.go, which TestRounding reaches through Round",
		},
		"moved and shifted since": {
			culprit: breakScale,
			later: func(s shop) {
				testenv.Git(s.t, s.dir, "mv", "tax/round.go", "tax/dü e.go")
				s.replace("tax/dü e.go", "package tax\n", "// Package\n// tax\n// is\n// new.\npackage tax\n")
			},
			place: "tax/round.go:10", reason: "changed scale in tax/dü e.go",
		},
		"a wrong test": {
			culprit: func(s shop) { s.replace("tax/round_test.go", "420", "421") },
			place:   "tax/round_test.go:4",
			reason:  "changed the failing test, TestRounding",
		},
		"a removed name": {
			culprit: func(s shop) { s.replace("tax/round.go", "const base = 100\n", "") },
			later:   func(s shop) { s.replace("tax/round.go", "*20", "*19") },
			log:     "# shop/tax\ntax/round.go:5:24: undefined: base\n",
			place:   "tax/round.go:3",
			reason:  "removed base from tax/round.go",
		},
		"a golden file": {
			culprit: func(s shop) { s.write("tax/testdata/invoice.golden", "4.21\n") },
			log:     "--- FAIL: TestInvoice (0.00s)\n    output differs from testdata/invoice.golden\n",
			place:   "tax/testdata/invoice.golden:1",
			reason:  "which TestInvoice names",
		},
		"a message": {
			culprit: func(s shop) { s.write("deploy/check.sh", "echo \"the ledger is locked\"\n") },
			log:     "not ok 1 - deploys\n# the ledger is locked\n",
			place:   "deploy/check.sh:1",
			reason:  `the text "the ledger is locked"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newTaxShop(t)
			c.culprit(s)
			s.commit("Culprit")
			s.replace("tax/round.go", "VAT", "GST")
			s.commit("Change what a passing test covers")
			if c.later != nil {
				c.later(s)
				s.commit("Later")
			}
			s.write("cart/big.go", "package cart\n\nfunc Big() {\n"+strings.Repeat("\twork()\n", 500)+"}\n")
			s.commit("Add much that is unrelated")
			first := s.triage(cmp.Or(c.log, roundLog)).Suspects[0]
			hasReason := strings.Contains(strings.Join(first.Reasons, "\n"), c.reason)
			if first.Subject != "Culprit" || first.Where() != c.place || !hasReason {
				t.Errorf("first is %q at %s, because %q", first.Subject, first.Where(), first.Reasons)
			}
		})
	}
}

func newTaxShop(t *testing.T) shop {
	s := newShop(t)
	s.write("tax/round.go", roundSource)
	s.write("tax/round_test.go", roundTest)
	s.commit("Add tax")
	testenv.Git(t, s.dir, "tag", "-f", "good")
	return s
}

func TestEvidenceGrows(t *testing.T) {
	testenv.Isolate(t)
	s := newTaxShop(t)
	for _, step := range []struct {
		change func()
		want   Evidence
	}{
		{func() { s.write("README.md", "A shop.\n") }, None},
		{func() { s.replace("tax/round.go", "VAT", "GST") }, Weak},
		{func() { s.replace("tax/round.go", " + 50", "") }, Strong},
	} {
		step.change()
		s.commit("Change")
		if report := s.triage(roundLog); report.Evidence != step.want {
			t.Errorf("evidence is %s, want %s: %+v", report.Evidence, step.want, report.Suspects)
		}
	}
}

func TestEachFailureHasItsOwnSuspects(t *testing.T) {
	testenv.Isolate(t)
	s := newTaxShop(t)
	s.replace("tax/round.go", " + 50", "")
	s.commit("Round down")
	rounding := testenv.Git(t, s.dir, "rev-parse", "HEAD")
	s.replace("tax/round.go", "VAT", "GST")
	s.commit("Rename the tax")
	label := testenv.Git(t, s.dir, "rev-parse", "HEAD")

	const (
		labelLog = "--- FAIL: TestLabel (0.00s)\n    round_test.go:10: got GST\n"
		flakyLog = "--- FAIL: TestCart (0.00s)\nFAIL\tshop/cart\t0.1s\nok  \tshop/cart\t0.1s\n"
	)
	report := s.triage(labelLog + roundLog + "not ok 1 - deploys\n" + flakyLog)
	if len(report.Failures) != 3 || len(report.Flaky) != 1 {
		t.Fatalf("failures %v, flaky %v", report.Failures, report.Flaky)
	}

	for i, want := range []string{label, rounding} {
		failure := report.Failures[i]
		if failure.Evidence != Strong || failure.Suspects[0] != want || failure.Score(want) < 0.5 {
			t.Errorf("%s has %s evidence against %q, want %s", failure.Test, failure.Evidence, failure.Suspects, want)
		}
	}
	if untied := report.Failures[2]; untied.Evidence != None || len(untied.Suspects) > 0 {
		t.Errorf("%s has %s evidence against %q", untied.Test, untied.Evidence, untied.Suspects)
	}
	if report.Evidence != Weak || !strings.Contains(report.Verdict, "different commits") {
		t.Errorf("the evidence is %s: %s", report.Evidence, report.Verdict)
	}
}

func TestAJavaTestIsFoundByItsClass(t *testing.T) {
	testenv.Isolate(t)
	s := newShop(t)
	const till = "src/main/java/shop/Till.java"
	s.write(till, "class Till\n{\n  int due(int cents)\n  {\n    return cents + 1;\n  }\n"+
		"  int fee()\n  {\n    return 2;\n  }\n}\n")
	s.write("src/test/java/shop/TillTest.java", "class TillTest {\n  @Test(timeout = 9)\n"+
		"  void adds() {\n    check(new Till().due(1));\n  }\n}\n")
	s.commit("Add the till")
	testenv.Git(t, s.dir, "tag", "-f", "good")

	s.replace(till, "cents + 1", "cents + 2")
	s.commit("Culprit")
	s.replace(till, "return 2", "return 3")
	s.replace(till, "int due(int cents)", "int due(final int cents)")
	s.commit("Tidy, and change what the test does not run")

	const log = `<testsuite><testcase name="adds" classname="shop.TillTest"><failure/></testcase></testsuite>`
	first := s.triage(log).Suspects[0]
	if first.Subject != "Culprit" || !slices.Contains(first.Reasons, "changed due in "+till+", which adds uses") {
		t.Errorf("first is %q, because %q", first.Subject, first.Reasons)
	}
}
