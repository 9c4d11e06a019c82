//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"provenance/internal/diagnose/bisect"
)

// wantGuilty commits the project, a wrong rate in one of its files and some notes. It then bisects with no flags.
func (s *sandbox) wantGuilty(file string, command ...string) {
	s.t.Helper()
	s.sh(fmt.Sprintf(`git add . && git commit -qm Start && git tag start
		note() { echo $1 >>README.md && git commit -qam Note; }
		note 1 && sed -i s/19/91/ %s && git commit -qam 'Raise the rate' && note 2`, file))
	const state = "git status --porcelain --ignored; find . -type l -printf '%p %l\n'"
	before := s.sh(state)

	var report bisect.Report
	output := s.run("provenance", append([]string{"bisect", "start..HEAD", "--json", "--"}, command...)...)
	if err := json.Unmarshal([]byte(output), &report); err != nil {
		s.t.Fatal(err)
	}

	found := report.Failures[0]
	if found.SHA != s.sh("git rev-parse HEAD~") || len(found.Changes) != 1 || found.Changes[0].File != file {
		s.t.Errorf("the report is %s", output)
	}
	if after := s.sh(state); after != before {
		s.t.Errorf("the checkout was\n%s\nand is now\n%s", before, after)
	}
}

// One package's tests import another through npm's link in node_modules, which is too large to copy.
func TestBisectInNpmWorkspaces(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.addToPath(program(t, "npm"))

	for name, content := range map[string]string{
		".gitignore":        "node_modules/\n",
		"package.json":      `{"private": true, "workspaces": ["tax", "cart"], "scripts": {"test": "npm test -w cart"}}`,
		"tax/package.json":  `{"name": "@shop/tax", "version": "1.0.0"}`,
		"tax/index.js":      "exports.rate = 19;\n",
		"cart/package.json": `{"name": "cart", "dependencies": {"@shop/tax": "*"}, "scripts": {"test": "node --test"}}`,
		"cart/cart.test.js": "require('node:test')('the rate', () =>\n" +
			"  require('node:assert').equal(require('@shop/tax').rate, require('rates').standard));\n",
	} {
		s.write("shop/"+name, content)
	}
	s.sh("npm install --offline --no-audit --no-fund")
	s.write("shop/node_modules/rates/index.js", "exports.standard = 19;\n")
	s.sh("truncate -s 2G node_modules/rates/table")

	s.wantGuilty("tax/index.js", "npm", "test")
}

// setuptools installs a package in src with a path, and one that is mapped to another name with a finder.
func TestBisectWithAnEditableInstall(t *testing.T) {
	t.Parallel()
	for dir, layout := range map[string]string{
		"src/tax": `package-dir = {"" = "src"}`,
		"code":    `package-dir = {"tax" = "code"}`,
	} {
		t.Run(dir, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.write("shop/.gitignore", ".venv/\n.env\n*.egg-info/\n")
			s.write("shop/.env", "19")
			s.write("shop/pyproject.toml", "[project]\nname = 'tax'\nversion = '1'\n[tool.setuptools]\npackages = ['tax']\n"+layout)
			s.write("shop/"+dir+"/__init__.py", "RATE = 19\n")
			s.write("shop/tests/test_tax.py", "import tax\n\ndef test_rate():\n    assert tax.RATE == int(open('.env').read())\n")

			s.run(program(t, "/usr/bin/python3"), "-m", "venv", "--system-site-packages", "--without-pip", ".venv")
			s.sh(".venv/bin/python -m pip install --quiet --no-index --no-build-isolation --editable .")
			s.wantGuilty(dir+"/__init__.py", ".venv/bin/python", "-m", "pytest", "-q", "-p", "no:cacheprovider")
		})
	}
}

// The test needs a generated file that git ignores, and a module in a submodule.
func TestBisectInGoWithIgnoredFiles(t *testing.T) {
	t.Parallel()
	buildCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	s := newSandbox(t)
	s.env = append(s.env, "GOCACHE="+strings.TrimSpace(string(buildCache)))

	for name, content := range map[string]string{
		"money/go.mod":     "module money\n",
		"money/money.go":   "package money\n\nconst Cent = 1\n",
		"shop/.gitignore":  "*.gen.go\n",
		"shop/go.mod":      "module shop\n\ngo 1.22\n\nrequire money v0.0.0\n\nreplace money => ./money\n",
		"shop/want.gen.go": "package shop\n\nconst want = 19\n",
		"shop/tax.go":      "package shop\n\nimport \"money\"\n\nconst Rate = 19 * money.Cent\n",
		"shop/tax_test.go": "package shop\n\nimport \"testing\"\n\nfunc TestRate(t *testing.T) {\n" +
			"\tif Rate != want {\n\t\tt.Errorf(\"got %d\", Rate)\n\t}\n}\n",
	} {
		s.write(name, content)
	}
	s.sh(`cd ../money && git init -q && git add . && git commit -qm Money
		cd ../shop && git -c protocol.file.allow=always submodule -q add ../money`)

	s.wantGuilty("tax.go", "go", "test", "./...")
}
