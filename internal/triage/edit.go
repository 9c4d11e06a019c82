package triage

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"provenance/internal/cilog"
	"provenance/internal/triage/rank"
	"provenance/resolver"
	"provenance/transcript"
)

const (
	// distinctBytes is the length from which a line is told by its text alone.
	distinctBytes = 8
	excerptLines  = 12
	maxEditBytes  = 4000
)

// An edit is a step that wrote a line, or removed it.
type edit struct {
	resolver.Step
	origin Origin
	// neighbours counts the lines around it that the step has too.
	neighbours int
	// wholeFile is true of a step that does not show what was there before.
	wholeFile bool
}

// editOf reports whether an event made a line. Only the text counts: being the last to touch the file does not.
func editOf(line rank.Line, event transcript.Event) (edit, bool) {
	for _, change := range event.Edits {
		if event.Failed || !isFile(change.Path, event.Directory, line.File) {
			continue
		}
		has, lacks := change.New, change.Old
		if line.Removed {
			has, lacks = lacks, has
		}
		found := edit{neighbours: neighboursIn(has+"\n"+lacks, line), wholeFile: change.Old == ""}
		if writes(has, lacks, line.Text) && (len(line.Text) >= distinctBytes || found.neighbours > 0 || len(line.Around) == 0) {
			found.origin.Edit = excerpt(change, line)
			return found, true
		}
	}
	command := event.Command
	if !line.Removed && len(line.Text) >= distinctBytes && strings.Contains(command, line.Text) && writesTo(command, line.File) {
		return edit{origin: Origin{Command: cilog.Cut(command, maxCommandBytes)}, neighbours: neighboursIn(command, line), wholeFile: true}, true
	}
	return edit{}, false
}

// isFile reports whether an agent's path is a repository's file, wherever its checkout was.
func isFile(written, directory, file string) bool {
	written = strings.ReplaceAll(written, `\`, "/")
	if path.Base(written) != path.Base(file) {
		return false
	}
	if !path.IsAbs(written) {
		written = path.Join("/", strings.ReplaceAll(directory, `\`, "/"), written)
	}
	return strings.HasSuffix(written, "/"+file)
}

// writes reports whether replacing before with after makes one more of a line.
func writes(after, before, line string) bool {
	count := func(text string) (n int) {
		for other := range strings.Lines(text) {
			if strings.TrimSpace(other) == line {
				n++
			}
		}
		return n
	}
	if count(after) > count(before) {
		return true
	}
	// An edit may replace only a part of a line.
	part := strings.TrimSpace(after)
	return before != "" && len(part) >= 3 && strings.Contains(line, part) && part != strings.TrimSpace(before) && !strings.Contains(before, line)
}

func neighboursIn(text string, line rank.Line) (count int) {
	for _, neighbour := range line.Around {
		if neighbour != "" && strings.Contains(text, neighbour) {
			count++
		}
	}
	return count
}

// writesTo tells a command that changes a file from one that looks for a line in it.
func writesTo(command, file string) bool {
	name := `["']?(?:[^\s"']*/)?` + regexp.QuoteMeta(path.Base(file)) + `(?:["'\s;]|$)`
	return regexp.MustCompile(`(?:>|\btee(?: -a)?|\b(?:sed|perl) -\w*i.*|\+\+\+|File:) *` + name + `|` + name + `(?s:.*)\bwrite`).MatchString(command)
}

// lastToWrite picks among the steps that wrote a line: the one with most of its surroundings, and
// then the latest. A file that is written out again does not make its lines anew.
func lastToWrite(edits []edit) *edit {
	slices.SortFunc(edits, func(a, b edit) int {
		return compareSteps(a.Step, b.Step)
	})
	best := &edits[0]
	for i, later := range edits {
		// An edit that shows no surroundings cannot be held to them.
		if !later.wholeFile && (later.neighbours >= best.neighbours || best.wholeFile) {
			best = &edits[i]
		}
	}
	return best
}

// excerpt keeps the part of an edit around a line.
func excerpt(change transcript.Edit, line rank.Line) transcript.Edit {
	before, after := strings.SplitAfter(change.Old, "\n"), strings.SplitAfter(change.New, "\n")
	side := after
	if line.Removed {
		side = before
	}
	from := max(0, slices.IndexFunc(side, func(other string) bool { return strings.TrimSpace(other) == line.Text })-excerptLines/2)
	window := func(lines []string) string {
		return cilog.Cut(strings.Join(lines[min(from, len(lines)):min(from+excerptLines, len(lines))], ""), maxEditBytes)
	}
	// Part of a private key would not be recognised, and so not redacted.
	if strings.Contains(change.Old+change.New, "-----BEGIN ") {
		return transcript.Edit{Path: change.Path}
	}
	return transcript.Edit{Path: change.Path, Old: window(before), New: window(after)}
}
