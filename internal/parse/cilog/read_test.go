package cilog

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"provenance/internal/testenv"
)

func recorded(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(testenv.Testdata(), "logs", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

var writtenFiles = []string{
	"src/main/java/com/shop/Till.java", "src/test/java/com/shop/TillTest.java", "Shop.Tests/TillTests.cs",
	"Tests/TillTests.swift",
}

// shopFiles has the files of the recorded project, and some that are named as a toolchain's are.
func shopFiles(t testing.TB) *Files {
	paths := []string{"testing.go", "panic.go", "index.js"}
	paths = append(paths, writtenFiles...)
	for _, file := range txtar.Parse(recorded(t, "shop.txtar")).Files {
		paths = append(paths, file.Name)
	}
	return NewFiles(paths)
}

// summary gives a line for each failure and warning.
func summary(t *testing.T, log []byte) string {
	t.Helper()
	result, err := Parse(bytes.NewReader(log), shopFiles(t))
	if err != nil {
		return "error: " + err.Error()
	}

	lines := result.Warnings
	for _, failure := range result.Failures {
		lines = append(lines, describe(failure))
	}
	for _, test := range result.Flaky {
		lines = append(lines, "flaky: "+describe(test))
	}
	return strings.Join(lines, "\n")
}

func describe(failure Failure) string {
	var trace []string
	for _, place := range failure.Trace {
		trace = append(trace, place.Where())
	}
	return fmt.Sprintf("%s | %s | %s", failure.Test, strings.Join(trace, " "), failure.Message)
}

func eachLine(change func(line string) string) func(string) string {
	return func(log string) string {
		var changed strings.Builder
		for line := range strings.Lines(log) {
			changed.WriteString(change(line))
		}
		return changed.String()
	}
}

func withMargin(prefix string) func(string) string {
	return eachLine(func(line string) string { return prefix + line })
}

func inUTF16(log string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log)
	return encoded
}

// savedForms are how any file may come, and jobForms how a CI system passes a log on.
var (
	savedForms = map[string]func(string) string{
		"as recorded":     func(log string) string { return log },
		"CRLF":            func(log string) string { return strings.ReplaceAll(log, "\n", "\r\n") },
		"CR":              func(log string) string { return strings.ReplaceAll(log, "\n", "\r") },
		"BOM":             func(log string) string { return "\uFEFF" + log },
		"UTF-16":          inUTF16,
		"no last newline": func(log string) string { return strings.TrimRight(log, "\n") },
		"blank lines":     func(log string) string { return "\n\n" + log + "\n\n" },
		"other checkout": strings.NewReplacer(
			"/home/runner/work/shop/shop", "/builds/My Projects (2)/магазин",
		).Replace,
		"Windows": strings.NewReplacer(
			"/home/runner/work/shop/shop/",
			`D:\a\shop\shop\`,
			"src/basket",
			`src\basket`,
			"src/lib",
			`src\lib`,
		).Replace,
	}
	jobForms = map[string]func(string) string{
		"GitHub": func(log string) string {
			const start = "##[group]Run make test\nmake test\n##[endgroup]\n"
			const end = "##[error]Process completed with exit code 1.\n"
			return withMargin("2026-12-25T19:23:34.0386551Z ")(start + log + end)
		},
		"gh's colour": eachLine(func(line string) string {
			return "^[[31m" + strings.ReplaceAll(line, "\x1b", "^[")
		}),
		"GitLab's continued lines": withMargin("2026-12-25T19:23:34.038655Z 01O+"),
		"gh run view":              withMargin("test (linux)\tRun make test\t2026-12-25T19:23:34.0386551Z "),
		"GitLab": func(log string) string {
			const start = "section_start:1798226614:step_script\r\x1b[0K\x1b[32;1m$ make test\x1b[0;m\n"
			const end = "section_end:1798226615:step_script\r\x1b[0K\n"
			return withMargin("2026-12-25T19:23:34.038655Z 01O ")(start + log + end)
		},
		"Jenkins":        withMargin("[2026-12-25T19:23:34.038Z] "),
		"Buildkite":      withMargin("\x1b_bk;t=1798226614038\a"),
		"docker build":   withMargin("#12 3.456 "),
		"docker compose": withMargin("tests-1  | "),
		"turbo":          withMargin("@shop/web:test: "),
		"colour": eachLine(func(line string) string {
			return "\x1b[31m" + strings.TrimSuffix(line, "\n") + "\x1b[0m\n"
		}),
		"copied from a page": strings.NewReplacer(" ", "\u00a0").Replace,
		"doubled lines":      eachLine(func(line string) string { return strings.TrimSuffix(line, "\n") + "\r\r\n" }),
		"noise": func(log string) string {
			noise := strings.Repeat("go: downloading example.com/x v1.2.3\n"+
				"10%\r20%\r\xff\xfe\x00 GET http://localhost:8080/ (200,1)\n", 50)
			return noise + log + "##[endgroup]\n" + noise
		},
	}
)

func TestRecordedLogsInEveryForm(t *testing.T) {
	for _, expected := range txtar.Parse(recorded(t, "failures.txtar")).Files {
		forms := maps.Clone(savedForms)
		if filepath.Ext(expected.Name) == ".log" {
			maps.Copy(forms, jobForms)
		}
		for name, form := range forms {
			log := form(string(recorded(t, expected.Name)))
			if got := summary(t, []byte(log)) + "\n"; got != string(expected.Data) {
				t.Errorf("%s, %s:\n%swant:\n%s", expected.Name, name, got, expected.Data)
			}
		}
	}
}

func TestWrittenLogs(t *testing.T) {
	files := txtar.Parse(recorded(t, "written.txtar")).Files
	for pair := range slices.Chunk(files, 2) {
		want := strings.TrimSuffix(string(pair[1].Data), "\n")
		for _, form := range []func(string) string{savedForms["CRLF"], jobForms["gh run view"]} {
			if got := summary(t, []byte(form(string(pair[0].Data)))); got != want {
				t.Errorf("%s:\n%s\nwant:\n%s", pair[0].Name, got, want)
			}
		}
	}
}

func TestOddLogs(t *testing.T) {
	const failed, found = "--- FAIL: TestA (0.00s)\n    tax/round.go:3: wrong\n", "TestA | tax/round.go:3 | wrong"
	var subtests strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&subtests, "=== RUN   TestA/%d\n", i)
	}
	const junit = `<testsuite><testcase name="a"><failure message="wrong"/></testcase>`
	for name, c := range map[string]struct{ log, want string }{
		"empty": {"", "it is empty"},
		"a thousand subtests": {
			"=== RUN   TestA\n    tax/round.go:3: wrong\n" + subtests.String() + "--- FAIL: TestA (0.00s)\n",
			found,
		},
		"a passing run": {
			"=== RUN   TestA\n    tax/round.go:3: fine\n--- PASS: TestA (0.00s)\nok  \tshop/tax\t0.1s\n",
			"",
		},
		"another project's file":      {"lib/other.c:3:1: error: no\n/root/go/pkg/mod/x@v1/tax/round.go:3:1: no\n", ""},
		"two files of that name":      {"--- FAIL: TestA (0.00s)\n    unit_test.go:3: wrong\n", "TestA |  | wrong"},
		"a logger beside a test":      {"tax/round.go:9: starting\n" + failed, found},
		"the next test's printing":    {failed + "recovered\n    /w/cart/total.go:4\n", found},
		"a script that does not load": {"not ok 1 - /w/web/node/basket.test.js\n", "web/node/basket.test.js |  | "},
		"a test named for a route":    {"not ok 1 - /index.js\n", "/index.js |  | "},
		"a repeated run":              {failed + "FAIL\n" + failed, found},
		"parallel tests": {
			"=== RUN   TestA\n=== PAUSE TestA\n=== RUN   TestB\n    tax/round.go:9: fine\n" +
				"=== CONT  TestA\n    tax/round.go:3: wrong\n--- PASS: TestB (0.00s)\n--- FAIL: TestA (0.00s)\n",
			found,
		},
		"a timeout": {
			"panic: test timed out after 1s\n\trunning tests:\n\t\tTestA (1s)\n\n" +
				"goroutine 1 [running]:\n\t/w/tax/round.go:3 +0x1\n",
			"TestA | tax/round.go:3 | panic: test timed out after 1s",
		},
		"an uncaught exception": {
			"Traceback (most recent call last):\n  File \"/w/py/prices.py\", line 2, in f\n    x\nKeyError: 1\n",
			" | py/prices.py:2 | KeyError: 1",
		},
		"only pytest's summary": {
			"FAILED py/test_prices.py::Price::test_a - assert 1 == 2\n",
			"Price.test_a | py/test_prices.py | assert 1 == 2",
		},
		"an error after a test": {
			"✖ adds (1ms)\n  Error: no\nc/till.c:3:1: error: missing\n",
			"adds |  | Error: no\n | c/till.c:3 | error: missing",
		},
		"a long line": {
			strings.Repeat("long ", 100_000) + "\n" + failed,
			"lines over 16 KiB were read only that far: 1 of them\n" + found,
		},
		"a pass in another job": {
			withMargin("linux\ttest\t2026-12-25T19:23:34.0Z ")(failed+"FAIL\tshop/tax\t0.1s\n") +
				"mac\ttest\t2026-12-25T19:23:34.0Z ok  \tshop/tax\t0.1s\n",
			found,
		},
		"logging before a failure": {
			"--- FAIL: TestA (0.00s)\n    tax/round.go:1: starting\n    tax/round.go:3: wrong\n",
			found,
		},
		"a comment before JUnit": {
			"<!-- " + strings.Repeat("licence\n", 200) + "-->\n" + junit + "</testsuite>",
			"a |  | wrong",
		},
		"a class in JUnit": {
			"<testsuite><testcase name='a' classname='com.shop.TillTest$Open'>" +
				"<failure>wrong</failure></testcase></testsuite>",
			"a | src/test/java/com/shop/TillTest.java | wrong",
		},
		"a flaky test in JUnit": {
			"<testsuite><testcase name='a'><flakyFailure message='busy'/></testcase></testsuite>",
			"flaky: a |  | busy",
		},
		"a second try in JUnit": {
			"<testsuite><testcase name='a' classname='B'><failure message='busy'/></testcase>" +
				"<testcase name='a' classname='B'/></testsuite>",
			"flaky: a |  | busy",
		},
		"gzip": {"\x1f\x8b\x08", "error: the file is compressed"},
		"colour in JUnit": {
			"<testsuite><testcase name='a' file='deploy.sh' line='2'>" +
				"<error>\x1b[31mwrong&#27;[0m\x00</error></testcase></testsuite>",
			"a | deploy.sh:2 | wrong",
		},
		"JUnit in Latin-1": {
			"<?xml version='1.0' encoding='ISO-8859-1'?>" +
				"<testsuite><testcase name='\xe9'><failure>wrong</failure></testcase></testsuite>",
			"é |  | wrong",
		},
		"JUnit with a stray byte": {
			"<testsuite><testcase name='a'><failure>wrong \xff</failure></testcase></testsuite>",
			"a |  | wrong \uFFFD",
		},
		"JUnit cut short": {
			junit + "\n<testca",
			"XML syntax error on line 2: unexpected EOF; only the tests before that were read\na |  | wrong",
		},
		"JUnit that is broken": {
			"<?xml version='1.0'?>\n<testsuite",
			"error: XML syntax error on line 2: unexpected EOF",
		},
		"JUnit that is too long": {
			junit + strings.Repeat(" ", maxJUnitBytes),
			"error: the JUnit file is over the limit of 32 MiB",
		},
	} {
		if got := summary(t, []byte(c.log)); got != c.want {
			t.Errorf("%s:\n%.500s\nwant:\n%s", name, got, c.want)
		}
	}
}

func TestFailuresPastTheLimitAreCounted(t *testing.T) {
	var log bytes.Buffer
	for i := range maxFailures + 7 {
		fmt.Fprintf(&log, "--- FAIL: Test%d (0.00s)\n    wrong\n", i)
	}

	got := summary(t, log.Bytes())
	warns := strings.HasPrefix(got, "only the first 300 failures count; 7 more follow\n")
	if !warns || strings.Count(got, "\n") != maxFailures {
		t.Errorf("got %.200s", got)
	}
}

func FuzzRead(f *testing.F) {
	for _, expected := range txtar.Parse(recorded(f, "failures.txtar")).Files {
		f.Add(recorded(f, expected.Name))
	}
	for _, written := range txtar.Parse(recorded(f, "written.txtar")).Files {
		f.Add(written.Data)
	}
	files := shopFiles(f)
	f.Fuzz(func(t *testing.T, log []byte) {
		result, err := Parse(bytes.NewReader(log), files)
		byteByByte, _ := Parse(iotest.OneByteReader(bytes.NewReader(log)), files)
		failures, again := result.Failures, byteByByte.Failures
		if err == nil && !reflect.DeepEqual(failures, again) {
			t.Errorf("read whole: %v\nread by the byte: %v", failures, again)
		}
		for _, failure := range failures {
			for _, place := range failure.Trace {
				if !slices.Contains(files.byName[path.Base(place.File)], place.File) {
					t.Errorf("%q is not a file of the repository", place.File)
				}
			}
		}
	})
}
