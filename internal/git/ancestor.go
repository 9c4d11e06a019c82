package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxAncestors is far more than the shells and hook managers that stand between git and a hook.
const maxAncestors = 16

// ParentArguments returns the command line, program first, of the nearest git process above this
// one, with aliases expanded. Hooks are told nothing else of --amend. It reports false
// if there is no such process, and on systems other than Linux and macOS.
func ParentArguments() ([]string, bool) {
	pid, arguments := nearestGit()
	return arguments, pid != 0
}

// ParentID returns the id of the process of [ParentArguments], or 0.
func ParentID() int {
	pid, _ := nearestGit()
	return pid
}

func nearestGit() (pid int, commandLine []string) {
	pid = os.Getppid()
	for range maxAncestors {
		arguments, ok := processArguments(pid)
		if !ok {
			break
		}
		if len(arguments) > 0 && filepath.Base(arguments[0]) == "git" {
			return pid, arguments
		}

		if pid, ok = parentProcess(pid); !ok {
			break
		}
	}
	return 0, nil
}

// Subcommand splits a command line from [ParentArguments] after git's own options.
func Subcommand(commandLine []string) (name string, arguments []string) {
	optionsWithValue := []string{
		"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--super-prefix", "--config-env", "--attr-source",
		"--shallow-file",
	}

	for i := 1; i < len(commandLine); i++ {
		switch word := commandLine[i]; {
		case slices.Contains(optionsWithValue, word):
			i++
		case !strings.HasPrefix(word, "-"):
			return word, commandLine[i+1:]
		}
	}
	return "", nil
}
