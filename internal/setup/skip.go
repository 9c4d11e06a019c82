package setup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"provenance/hook"
	"provenance/internal/base/files"
	"provenance/internal/git"
)

// Most of a person's commits can get no session, and the prepare-commit-msg script then does not start the program.
// To know that, it needs the variables by which agents show themselves. An upgrade may add some, so they are not in
// the script. The program leaves them in a file, which holds only until the program is replaced.

// variablesName is that file, beside the message. Its first line is the program's path, and each further line is a
// variable's name. It has the program's modification time. Installed hooks fix all of this for good.
const variablesName = "PROVENANCE_VARIABLES"

// startedAsVariable holds the path by which the script started the program.
const startedAsVariable = "PROVENANCE_STARTED_AS"

// skipFunction is sh that succeeds if the program would do nothing for the message file $1.
// In a sandbox, an agent may be able to write the file but not the hooks, so only a plain name reaches eval.
const skipFunction = `provenance_skip() { ` +
	// Git is replaying, merging or squashing.
	`for provenance_name in MERGE_MSG SQUASH_MSG CHERRY_PICK_HEAD rebase-merge rebase-apply; do ` +
	`[ ! -e "${1%/*}/$provenance_name" ] || return 1; ` +
	`done; ` +
	`set -- "${1%/*}/` + variablesName + `"; ` +
	`[ -f "$1" ] && [ -r "$1" ] && { ` +
	// The list is of the program as it is now.
	`IFS= read -r provenance_bin && [ -x "$provenance_bin" ] && ` +
	`! [ "$provenance_bin" -nt "$1" ] && ! [ "$provenance_bin" -ot "$1" ] || return 1; ` +
	// No agent runs git.
	`while IFS= read -r provenance_name; do ` +
	`case $provenance_name in ""|[0-9]*|*[!A-Z0-9_]*) return 1;; esac; ` +
	`eval "[ -z \"\${$provenance_name-}\" ]" || return 1; ` +
	`done; ` +
	`} <"$1" || return 1; ` +
	// An agent's commit has left its note, which the program would now remove.
	`set -- "${1%/*}/` + pendingName + `"; ` +
	`[ ! -e "$1" ] || rm -f -- "$1" 2>/dev/null || return 1; ` +
	// Hooks are not told of an amend. Linux shows git's command line, which read gets with its words run together.
	// It succeeds only at a line break, behind which there may be more options.
	`if [ -r /proc/$PPID/cmdline ] && ! IFS= read -r provenance_name </proc/$PPID/cmdline; then ` +
	`case $provenance_name in *--am*) ;; gitcommit*|/*/gitcommit*) return 0;; esac; ` +
	`fi; ` +
	// Even an amend has nothing to keep unless HEAD names a session.
	`case $(git cat-file commit HEAD 2>&1) in *-[Ss][Ee][Ss][Ss][Ii][Oo][Nn]*) return 1;; esac; ` +
	`}`

// AllowSkipping lets the installed script skip this program for later commits that no agent makes.
func AllowSkipping(messageFile string, agents []hook.Agent) error {
	program := os.Getenv(startedAsVariable)
	modified, isWatchable := watchableTime(program)
	if !isWatchable {
		return nil
	}

	path := filepath.Join(filepath.Dir(messageFile), variablesName)
	wanted := program + "\n" + strings.Join(variablesOf(agents), "\n") + "\n"
	if info, err := os.Stat(path); err == nil && info.ModTime().Equal(modified) {
		if present, _ := files.ReadOptional(path); present == wanted {
			return nil
		}
	}
	return errors.Join(files.Create(path, []byte(wanted), 0o644), os.Chtimes(path, modified, modified))
}

// watchableTime returns the modification time of program, if an upgrade of the running program would change it.
func watchableTime(program string) (modified time.Time, isWatchable bool) {
	if !filepath.IsAbs(program) || strings.Contains(program, "\n") {
		return time.Time{}, false
	}

	// A version manager's shim stays the same, whichever release it starts.
	self, _ := os.Executable() // without it, the files are not the same
	info, err := os.Stat(program)
	if err != nil || !files.IsSame(program, self) {
		return time.Time{}, false
	}

	// Nix and some container images give every file one date, long ago.
	return info.ModTime(), info.ModTime().Year() > 2000
}

func variablesOf(agents []hook.Agent) (names []string) {
	for _, agent := range agents {
		names = append(names, agent.Variables()...)
	}

	slices.Sort(names)
	return slices.Compact(names)
}

// forgetVariables makes the next commit in this worktree start the program, which may now be another.
func (j *job) forgetVariables(context.Context) error {
	checkout, found := git.Locate(j.Top)
	if j.Top == "" || !found {
		return nil
	}
	return files.RemoveOptional(filepath.Join(checkout.GitDir, variablesName))
}
