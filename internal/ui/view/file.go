package view

import (
	"context"
	"slices"
	"strings"

	"provenance/internal/privacy"
	"provenance/resolver"
)

const linesPerPage = 2000

// FilePage is a page of a file's lines, with where each came from.
type FilePage struct {
	Path string
	// Revision is the commit whose version it is, or empty for the worktree's.
	Revision string
	Runs     []Run
	Paging   Paging
	// Traced counts the lines of the whole file whose edit is known.
	Traced int
	// IsIncomplete is true if the sessions of some of its commits could not be read.
	IsIncomplete bool
}

// Run is neighbouring lines of one commit and one step.
type Run struct {
	// Commit is zero for lines that are not committed.
	Commit resolver.Commit
	// Step is zero, and Agent empty, unless the edit is known.
	Step  StepKey
	Agent string
	Lines []resolver.BlamedLine
}

// File returns a page of a blame.
func (r Reader) File(ctx context.Context, blame resolver.Blame, revision string, number int) FilePage {
	blame = privacy.Redacted(ctx, r.Gate, blame)
	page := FilePage{Path: blame.File, Revision: revision}
	page.IsIncomplete = slices.ContainsFunc(blame.Commits, resolver.Commit.IsIncomplete)

	commits, agents := map[string]resolver.Commit{}, map[string]string{}
	for _, commit := range blame.Commits {
		commits[commit.SHA] = commit
		for _, link := range commit.Sessions {
			agents[RootID(link)] = link.Agent
		}
	}
	for _, line := range blame.Lines {
		if line.SessionID != "" {
			page.Traced++
		}
	}

	var lines []resolver.BlamedLine
	lines, page.Paging = pageOf(blame.Lines, number, linesPerPage)
	for i, line := range lines {
		step := StepKey{line.SessionID, line.Seq}
		if i == 0 || line.SHA != lines[i-1].SHA || step != page.Runs[len(page.Runs)-1].Step {
			page.Runs = append(page.Runs, Run{Commit: commits[line.SHA], Step: step, Agent: agents[line.RootID]})
		}

		run := &page.Runs[len(page.Runs)-1]
		run.Lines = append(run.Lines, line)
	}
	return page
}

// Directory is the tracked files and directories directly inside one. Paths start at the top of the repository.
type Directory struct {
	Path        string
	Directories []string
	Files       []string
}

// DirectoryOf takes all of a repository's files, sorted.
func DirectoryOf(files []string, path string) Directory {
	directory := Directory{Path: strings.Trim(path, "/")}
	prefix := strings.TrimPrefix(directory.Path+"/", "/")

	for _, file := range files {
		rest, isInside := strings.CutPrefix(file, prefix)
		name, _, isDeeper := strings.Cut(rest, "/")
		switch {
		case isInside && isDeeper:
			directory.Directories = append(directory.Directories, prefix+name)
		case isInside:
			directory.Files = append(directory.Files, file)
		}
	}
	directory.Directories = slices.Compact(directory.Directories)
	return directory
}
