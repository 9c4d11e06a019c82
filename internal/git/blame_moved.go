package git

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// blameThroughMoves takes the arguments of a blame, and follows moved code to where it was first written.
// Git would also follow a copy, such as the set-up that one test shares with the next, to someone who did not write it.
func (r Repo) blameThroughMoves(ctx context.Context, arguments []string) ([]LineSource, error) {
	// Code counts from so many letters and digits on. Git's own 20 and 40 take common idioms for it.
	following := slices.Insert(slices.Clone(arguments), 1, "-M100", "-C150")

	var lines, followed []LineSource
	var both errgroup.Group
	both.Go(func() (err error) { lines, err = r.blame(ctx, arguments); return err })
	both.Go(func() (err error) { followed, err = r.blame(ctx, following); return err })
	if err := both.Wait(); err != nil || len(followed) != len(lines) {
		return lines, err
	}

	var movers []string
	for i, line := range lines {
		if line.Commit != followed[i].Commit && line.Commit != "" && !slices.Contains(movers, line.Commit) {
			movers = append(movers, line.Commit)
		}
	}
	removed, err := r.removedTexts(ctx, movers)

	// A stretch was moved if the commit that put it here took most of its lines out somewhere.
	for start, end := 0, 0; start < len(lines); start = end {
		taken := 0
		for ; end < len(lines) && lines[end].Commit == lines[start].Commit && followed[end].Commit == followed[start].Commit; end++ {
			if removed[lines[end].Commit][strings.TrimSpace(lines[end].Text)] {
				taken++
			}
		}
		if 5*taken >= 4*(end-start) {
			copy(lines[start:end], followed[start:end])
		}
	}
	return lines, err
}

// removedTexts returns, for each of some commits, the lines that it removes, without their indentation.
func (r Repo) removedTexts(ctx context.Context, ids []string) (map[string]map[string]bool, error) {
	commits, err := r.Commits(ctx, ids)

	removed := map[string]map[string]bool{}
	for id, diff := range r.Diffs(ctx, commits) { // a diff that cannot be read shows no move
		removed[id] = map[string]bool{"": true}
		for _, file := range diff.Files {
			for _, hunk := range file.Hunks {
				texts, _ := hunk.Sides()
				for _, text := range texts {
					removed[id][strings.TrimSpace(text[1:])] = true
				}
			}
		}
	}
	return removed, err
}
