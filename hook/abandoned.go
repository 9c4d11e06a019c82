package hook

import (
	"context"
	"path"
	"slices"
	"strings"

	"provenance/internal/git"
)

// "merge --squash" and "cherry-pick -n" leave a message for the next commit, and git keeps it even
// if their changes are then thrown away with "git restore". Only the changes can tell.

// maxComparedLines bounds what is read of one diff.
const maxComparedLines = 200_000

// forgetAbandoned takes out of the state each message whose changes are not in the commit being made.
func (o *observation) forgetAbandoned(ctx context.Context, namesSession func(message string) bool) error {
	for {
		carry := decide(o.state).carry
		isLeftOver := carry == fromSquashMessage || carry == fromMergeMessage
		if !isLeftOver || !slices.ContainsFunc(o.messages[carry], namesSession) {
			return nil
		}

		abandoned, err := o.isAbandoned(ctx, carry)
		if err != nil || !abandoned {
			return err
		}

		if carry == fromSquashMessage {
			o.squashing = false
		} else {
			o.prepared = false
		}
	}
}

// isAbandoned is false when in doubt, since a lost trailer cannot be had back.
func (o *observation) isAbandoned(ctx context.Context, carry origin) (bool, error) {
	repo := git.Repo{}
	staged, err := repo.StagedChanges(ctx, maxComparedLines)
	if git.ExitCode(err) > 0 {
		return false, nil // a first commit has nothing to compare with
	}
	if err != nil {
		return false, err
	}

	offered, err := o.offeredChanges(ctx, carry)
	if git.ExitCode(err) > 0 {
		return false, nil // only the default merge strategy notes what a pick brought
	}
	if err != nil || len(offered) == 0 || staged.Cut {
		return false, err
	}

	// Whoever resolves a conflict may write every line of it anew. MERGE_MSG lists such files, each after a tab.
	wasInConflict := func(file git.FileChange) bool {
		return strings.Contains(o.messages[fromMergeMessage][0], "\t"+file.Path+"\n")
	}
	if slices.ContainsFunc(staged.Files, wasInConflict) {
		return false, nil
	}
	return !overlap(piecesOf(staged.Files), piecesOf(offered)), nil
}

// offeredChanges returns what the squash or the pick put into the index.
func (o *observation) offeredChanges(ctx context.Context, carry origin) ([]git.FileChange, error) {
	repo := git.Repo{}
	if carry == fromMergeMessage {
		changes, err := repo.AutoMergedChanges(ctx, maxComparedLines)
		return changes.Files, err
	}

	var squashed []string
	for line := range strings.Lines(o.messages[fromSquashMessage][0]) {
		if id, found := strings.CutPrefix(strings.TrimRight(line, "\n"), "commit "); found && git.IsWholeID(id) {
			squashed = append(squashed, id)
		}
	}

	byCommit, err := repo.Changes(ctx, squashed, maxComparedLines)
	var files []git.FileChange
	for _, changes := range byCommit {
		files = append(files, changes.Files...)
	}
	return files, err
}

// pieces are the things that some changes do, each with its size.
type pieces map[string]int

// piecesOf takes the added lines of each file, or the removed ones if it gains none.
func piecesOf(files []git.FileChange) pieces {
	// A line this long is known again in a file that has another name on this branch.
	const distinctive = 20

	found := pieces{}
	for _, file := range files {
		lines := linesWith(file, '+')
		if len(lines) == 0 {
			lines = linesWith(file, '-')
		}
		if len(lines) == 0 { // it is binary, or was only moved
			found[file.Path] = distinctive
		}

		for _, line := range lines {
			if len(line) >= distinctive {
				found[line] = len(line)
			} else {
				found[path.Base(file.Path)+line] = len(line)
			}
		}
	}
	return found
}

// linesWith leaves out white space, which a formatter may have changed since.
func linesWith(file git.FileChange, sign byte) (lines []string) {
	for _, hunk := range file.Hunks {
		for _, line := range hunk.Lines {
			if line[0] == sign {
				lines = append(lines, strings.Join(strings.Fields(line), ""))
			}
		}
	}
	return lines
}

// overlap reports whether a quarter of the smaller change is in the other. So a commit may take a
// part of a squash, or add to it, while a brace or a "return" that both have counts for little.
func overlap(a, b pieces) bool {
	common := 0
	for piece, size := range a {
		if b[piece] > 0 {
			common += size
		}
	}
	return common > 0 && 4*common >= min(a.size(), b.size())
}

func (p pieces) size() (total int) {
	for _, size := range p {
		total += size
	}
	return total
}
