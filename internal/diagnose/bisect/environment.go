package bisect

import (
	"cmp"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/internal/base/files"
)

// hiddenVariables would point the command's git at the user's repository, or give it the key to private snapshots.
var hiddenVariables = []string{
	"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
	"PROVENANCE_IDENTITY",
}

//go:embed sitecustomize.py
var pythonHook []byte

// commandEnvironment is the user's, without the caches that would answer in place of a run.
func commandEnvironment() []string {
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(hiddenVariables, name)
	})

	return append(variables,
		"GOFLAGS="+strings.TrimSpace("-count=1 "+goFlags()),
		// Python would take a file of the same size, written in the same second, for the one that it has compiled.
		"PYTHONDONTWRITEBYTECODE=1",
	)
}

// goFlags returns the variable, or else what "go env -w" has stored, which setting the variable would hide.
func goFlags() string {
	config, _ := os.UserConfigDir() // without one, nothing is stored
	stored, _ := files.ReadOptional(cmp.Or(os.Getenv("GOENV"), filepath.Join(config, "go", "env")))
	_, flags, _ := strings.Cut("\n"+stored, "\nGOFLAGS=")
	flags, _, _ = strings.Cut(flags, "\n")
	return cmp.Or(os.Getenv("GOFLAGS"), flags)
}

// worktreeEnvironment makes the search paths that lead into the checkout lead into the worktree.
func (t *testbed) worktreeEnvironment(hasPython bool) ([]string, error) {
	variables := commandEnvironment()
	pythonPath := ""
	for i, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if !strings.HasSuffix(name, "PATH") && name != "RUBYLIB" && name != "PERL5LIB" {
			continue
		}

		dirs := strings.Split(value, string(os.PathListSeparator))
		for j, dir := range dirs {
			dirs[j] = t.supply.Moved(dir)
		}
		value = strings.Join(dirs, string(os.PathListSeparator))
		variables[i] = name + "=" + value
		if name == "PYTHONPATH" && value != "" {
			pythonPath = string(os.PathListSeparator) + value
		}
	}
	if !hasPython {
		return variables, nil
	}

	// uv would install the worktree into the checkout's virtual environment.
	if t.setup == "" {
		variables = append(variables, "UV_NO_SYNC=1")
	}
	dir := filepath.Join(t.workspace.Top, ".git", "python")
	return append(variables, "PYTHONPATH="+dir+pythonPath), errors.Join(
		files.Create(filepath.Join(dir, "sitecustomize.py"), pythonHook, 0o600),
		files.Create(filepath.Join(dir, "directories"), []byte(t.checkout+"\x00"+t.workspace.Top), 0o600),
	)
}
