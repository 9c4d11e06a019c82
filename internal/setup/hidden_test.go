package setup

import (
	"path/filepath"
	"testing"

	"provenance/hook"
	"provenance/internal/testenv"
)

// The wanted results are those of omp 17.2.15 and 18.2.3.
func TestHidingRule(t *testing.T) {
	const own = ".omp/agent/extensions/.gitignore"
	for _, test := range []struct {
		inRepository bool
		files        map[string]string
		hidden       bool
	}{
		{false, map[string]string{".gitignore": "*.ts", ".config/git/ignore": "*.ts"}, false},
		{false, map[string]string{own: "*.ts"}, true},
		{true, map[string]string{".gitignore": "*.ts\r\n"}, true},
		{true, map[string]string{".gitignore": "*\n.omp/\n.omp/**\n.omp/*\n"}, false},
		{true, map[string]string{".gitignore": ".omp/\n*.ts"}, true},
		{true, map[string]string{".gitignore": ".omp/agent/extensions/*"}, true},
		{true, map[string]string{".git/info/exclude": "*.ts"}, true},
		{true, map[string]string{".config/git/ignore": "*.ts"}, true},
		{true, map[string]string{".gitignore": "*.ts", own: "!provenance.ts"}, false},
	} {
		home := testenv.Isolate(t)
		if test.inRepository {
			testenv.Git(t, home, "init")
		}
		extension := hook.Extension{Path: filepath.Join(home, ".omp/agent/extensions/provenance.ts"), Ignorable: true}
		testenv.WriteFile(t, extension.Path, "")
		for name, content := range test.files {
			testenv.WriteFile(t, filepath.Join(home, name), content)
		}
		if rule := hidingRule(t.Context(), extension); (rule != "") != test.hidden {
			t.Errorf("%+v: got the rule %q", test, rule)
		}
	}
}
