package cilog

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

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

// shopFiles has the files of the recorded project, and some that are named as a toolchain's are.
func shopFiles(t testing.TB) *Files {
	paths := []string{"testing.go", "panic.go", "index.js"}
	for _, file := range txtar.Parse(recorded(t, "shop.txtar")).Files {
		paths = append(paths, file.Name)
	}
	return NewFiles(paths)
}

// summary gives a line for each failure and warning.
func summary(t *testing.T, log []byte) string {
	t.Helper()
	failures, lines, err := Read(bytes.NewReader(log), shopFiles(t))
	if err != nil {
		return "error: " + err.Error()
	}
	for _, failure := range failures {
		var trace []string
		for _, place := range failure.Trace {
			trace = append(trace, place.Where())
		}
		lines = append(lines, fmt.Sprintf("%s | %s | %s", failure.Test, strings.Join(trace, " "), failure.Message))
	}
	return strings.Join(lines, "\n")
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

func prefixed(prefix string) func(string) string {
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
		"other checkout":  strings.NewReplacer("/home/runner/work/shop/shop", "/builds/My Projects (2)/магазин").Replace,
		"Windows":         strings.NewReplacer("/home/runner/work/shop/shop/", `D:\a\shop\shop\`, "src/basket", `src\basket`, "src/lib", `src\lib`).Replace,
	}
	jobForms = map[string]func(string) string{
		"GitHub": func(log string) string {
			return prefixed("2026-12-25T19:23:34.0386551Z ")("##[group]Run make test\nmake test\n##[endgroup]\n" + log + "##[error]Process completed with exit code 1.\n")
		},
		"gh run view": prefixed("test (linux)\tRun make test\t2026-12-25T19:23:34.0386551Z "),
		"GitLab": func(log string) string {
			return prefixed("2026-12-25T19:23:34.038655Z 01O ")("section_start:1798226614:step_script\r\x1b[0K\x1b[32;1m$ make test\x1b[0;m\n" + log + "section_end:1798226615:step_script\r\x1b[0K\n")
		},
		"Jenkins":        prefixed("[2026-12-25T19:23:34.038Z] "),
		"Buildkite":      prefixed("\x1b_bk;t=1798226614038\a"),
		"docker build":   prefixed("#12 3.456 "),
		"docker compose": prefixed("tests-1  | "),
		"colour":         eachLine(func(line string) string { return "\x1b[31m" + strings.TrimSuffix(line, "\n") + "\x1b[0m\n" }),
		"doubled lines":  eachLine(func(line string) string { return strings.TrimSuffix(line, "\n") + "\r\r\n" }),
		"noise": func(log string) string {
			noise := strings.Repeat("go: downloading example.com/x v1.2.3\n10%\r20%\r\xff\xfe\x00 GET http://localhost:8080/ (200,1)\n", 50)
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
			if got := summary(t, []byte(form(string(recorded(t, expected.Name))))) + "\n"; got != string(expected.Data) {
				t.Errorf("%s, %s:\n%swant:\n%s", expected.Name, name, got, expected.Data)
			}
		}
	}
}
