package hook

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"provenance/internal/base/files"
	"provenance/internal/git"
)

// observation is the state, with the messages from which sessions can be carried over.
type observation struct {
	state
	messages map[origin][]string
}

// gitDir is the git directory of a worktree, in which git notes what it is in the middle of.
type gitDir string

func (d gitDir) has(name string) bool { return files.Exists(filepath.Join(string(d), name)) }

func (d gitDir) read(name string) (string, error) {
	return files.ReadOptional(filepath.Join(string(d), name))
}

// isApplying reports whether a rebase with the older "apply" backend is under way.
func (d gitDir) isApplying() bool { return d.has("rebase-apply/rebasing") }

// observe finds out what git is doing. It starts git only if a commit has to be read, and then once.
func observe(ctx context.Context, dir gitDir, options commitOptions) (observation, error) {
	fixups, fixupsErr := dir.read("rebase-merge/current-fixups")
	squashMessage, squashErr := dir.read("SQUASH_MSG")
	mergeMessage, mergeErr := dir.read("MERGE_MSG")
	if err := cmp.Or(fixupsErr, squashErr, mergeErr); err != nil {
		return observation{}, err
	}
	folded := foldedCommits(fixups)

	seen := observation{
		state: state{
			rebasing:    dir.isApplying() || dir.has("rebase-merge"),
			folding:     len(folded) > 0,
			merging:     dir.has("MERGE_HEAD"),
			bySequencer: os.Getenv("GIT_REFLOG_ACTION") != "",
			amending:    options.amend,
			rewording:   options.reword,
			squashing:   squashMessage != "",
			prepared:    dir.has("MERGE_MSG"),
		},
		messages: map[origin][]string{
			fromSquashMessage: {squashMessage},
			fromMergeMessage:  {mergeMessage},
		},
	}

	// Under reftable CHERRY_PICK_HEAD is no file, but a pick always has a MERGE_MSG.
	mayPick := dir.has("CHERRY_PICK_HEAD") || seen.prepared
	mayAmend := seen.amending || (!options.known && os.Getenv("GIT_AUTHOR_DATE") != "")
	if !mayPick && !mayAmend && !seen.rebasing {
		return seen, nil
	}

	err := seen.readCommits(ctx, dir, options, folded)
	return seen, err
}

// readCommits adds what only the commits that git is working on can tell.
func (o *observation) readCommits(ctx context.Context, dir gitDir, options commitOptions, folded []string) error {
	names := append([]string{"HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"}, folded...)
	commits, err := git.Repo{}.CommitsByName(ctx, names)
	if err != nil {
		return err
	}
	head, hasHead := commits["HEAD"]
	picked, hasPicked := commits["CHERRY_PICK_HEAD"]
	stopped, hasStopped := commits["REBASE_HEAD"]

	// REBASE_HEAD is also there at an "edit" stop, and after the conflict's commit was made by hand.
	isEditStop := dir.has("rebase-merge/amend")
	isUncommitted := o.prepared || dir.isApplying()
	o.conflicted = hasStopped && !isEditStop && isUncommitted

	o.picking = hasPicked
	if !options.known {
		o.amending = hasHead && keepsAuthorOf(head)
	}

	o.messages[fromHead] = []string{head.Message}
	o.messages[fromPicked] = []string{picked.Message}
	o.messages[fromStopped] = []string{stopped.Message}
	o.messages[fromFolded] = []string{head.Message}
	for _, name := range folded {
		o.messages[fromFolded] = append(o.messages[fromFolded], commits[name].Message)
	}
	return nil
}

// foldedCommits reads lines such as "fixup <hash>".
func foldedCommits(list string) []string {
	var names []string
	for line := range strings.Lines(list) {
		if words := strings.Fields(line); len(words) > 1 {
			names = append(names, words[len(words)-1])
		}
	}
	return names
}

// keepsAuthorOf is the only sign of an amend where git's command line cannot be read.
func keepsAuthorOf(head git.Commit) bool {
	return os.Getenv("GIT_AUTHOR_NAME") == head.Author &&
		strings.HasPrefix(os.Getenv("GIT_AUTHOR_DATE"), fmt.Sprintf("@%d ", head.AuthorTime.Unix()))
}

// contentChanged reports whether the commit being made has another tree than HEAD.
func contentChanged(ctx context.Context) (bool, error) {
	_, err := git.Repo{}.Output(ctx,
		"diff-index", "--cached", "--quiet", "--ita-invisible-in-index", "--ignore-submodules=none", "HEAD", "--")
	if git.ExitCode(err) == 1 {
		return true, nil
	}
	return false, err
}
