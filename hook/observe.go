package hook

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"provenance/internal/files"
	"provenance/internal/git"
)

// observation is the state, with the messages from which sessions can be carried over.
type observation struct {
	state
	messages map[origin][]string
}

// observe finds out what git is doing. It starts git only if a commit has to be read, and then once.
func observe(ctx context.Context, gitDir string, options commitOptions) (observation, error) {
	has := func(name string) bool { return files.Exists(filepath.Join(gitDir, name)) }
	notes := map[string]string{}
	for _, name := range []string{"rebase-merge/current-fixups", "SQUASH_MSG", "MERGE_MSG"} {
		content, err := files.ReadOptional(filepath.Join(gitDir, name))
		if err != nil {
			return observation{}, err
		}
		notes[name] = content
	}
	folded := foldedCommits(notes["rebase-merge/current-fixups"])
	applying := has("rebase-apply/rebasing")
	s := state{
		rebasing:    applying || has("rebase-merge"),
		folding:     len(folded) > 0,
		merging:     has("MERGE_HEAD"),
		bySequencer: os.Getenv("GIT_REFLOG_ACTION") != "",
		amending:    options.amend,
		rewording:   options.reword,
		squashing:   notes["SQUASH_MSG"] != "",
		prepared:    has("MERGE_MSG"),
	}
	messages := map[origin][]string{fromSquashMessage: {notes["SQUASH_MSG"]}, fromMergeMessage: {notes["MERGE_MSG"]}}

	// Under reftable CHERRY_PICK_HEAD is no file, but a pick always has a MERGE_MSG.
	mayPick := has("CHERRY_PICK_HEAD") || s.prepared
	mayAmend := s.amending || !options.known && os.Getenv("GIT_AUTHOR_DATE") != ""
	if !mayPick && !mayAmend && !s.rebasing {
		return observation{s, messages}, nil
	}
	commits, err := git.Repo{}.CommitsByName(ctx, append([]string{"HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"}, folded...))
	if err != nil {
		return observation{}, err
	}
	head, hasHead := commits["HEAD"]
	picked, picking := commits["CHERRY_PICK_HEAD"]
	stopped, hasStopped := commits["REBASE_HEAD"]
	s.picking = picking
	// REBASE_HEAD is also there at an "edit" stop, and after the conflict's commit was made by hand.
	s.conflicted = hasStopped && !has("rebase-merge/amend") && (s.prepared || applying)
	if !options.known {
		s.amending = hasHead && keepsAuthorOf(head)
	}
	messages[fromHead], messages[fromPicked], messages[fromStopped] = []string{head.Message}, []string{picked.Message}, []string{stopped.Message}
	for _, name := range append([]string{"HEAD"}, folded...) {
		messages[fromFolded] = append(messages[fromFolded], commits[name].Message)
	}
	return observation{s, messages}, nil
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
	_, err := git.Repo{}.Output(ctx, "diff-index", "--cached", "--quiet", "--ita-invisible-in-index", "--ignore-submodules=none", "HEAD", "--")
	if git.ExitCode(err) == 1 {
		return true, nil
	}
	return false, err
}
