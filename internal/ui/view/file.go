package view

import (
	"context"
	"slices"
	"strings"

	"provenance/internal/privacy"
	"provenance/internal/trace/attribution"
	"provenance/resolver"
)

const linesPerPage = 2000

// FileQuery says which version of a file a page shows, and which part.
type FileQuery struct {
	// Revision is a commit's id, or empty for the worktree.
	Revision string
	// Line, if set, chooses the page that has it. Page counts from 1.
	Line, Page int
	// Notice says why this is not the version that was asked for.
	Notice string
}

// FilePage is a page of a file's lines, with where each came from.
type FilePage struct {
	FileQuery
	Path   string
	Runs   []Run
	Paging Paging
	// Traced counts the lines of the whole file whose edit is known.
	Traced int
	// IsIncomplete is true if the sessions of some of its commits could not be read.
	IsIncomplete bool
}

// Run is neighbouring lines of one commit and one step.
type Run struct {
	// Commit is zero for lines that are not committed.
	Commit resolver.Commit
	// Step is zero, and Cause nil, unless the edit is known.
	Step  StepKey
	Cause *resolver.Cause
	Lines []resolver.BlamedLine
	// Continues is true if the run before has the same commit and request.
	Continues bool
}

// File returns a page of a blame that has every request.
func (r Reader) File(ctx context.Context, blame resolver.Blame, query FileQuery) FilePage {
	blame = privacy.Redacted(ctx, r.Gate, blame)
	page := FilePage{FileQuery: query, Path: blame.File}
	page.IsIncomplete = slices.ContainsFunc(blame.Commits, resolver.Commit.IsIncomplete)
	for _, line := range blame.Lines {
		if line.SessionID != "" {
			page.Traced++
		}
	}

	if page.Line = min(query.Line, len(blame.Lines)); page.Line > 0 {
		query.Page = (page.Line-1)/linesPerPage + 1
	}
	blame.Lines, page.Paging = pageOf(blame.Lines, query.Page, linesPerPage)
	page.Runs = runsOf(blame)
	return page
}

func runsOf(blame resolver.Blame) (runs []Run) {
	commits := map[string]resolver.Commit{}
	for _, commit := range blame.Commits {
		commits[commit.SHA] = commit
	}

	for _, line := range blame.Lines {
		next := Run{Commit: commits[line.SHA], Step: StepKey{line.SessionID, line.Seq}, Lines: []resolver.BlamedLine{line}}
		if line.Request > 0 {
			next.Cause = &blame.Requests[line.Request-1]
		}
		if len(runs) == 0 || runs[len(runs)-1].Commit.SHA != line.SHA {
			runs = append(runs, next)
			continue
		}

		// A brace or a blank line that has no edit stays with the lines above it.
		last := &runs[len(runs)-1]
		if isLoose := line.SessionID == "" && attribution.Fingerprint(line.Text) == 0; isLoose || last.Step == next.Step {
			last.Lines = append(last.Lines, line)
		} else {
			next.Continues = next.Cause != nil && next.Cause == last.Cause
			runs = append(runs, next)
		}
	}
	return runs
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
