package resolver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"provenance/internal/base/hint"
	"provenance/internal/trace/attribution"
)

// Patch is one session's part of a change, as git apply takes it.
type Patch struct {
	Text string
	// Warnings name what it has that the session is not known to have written, and what it cannot hold.
	Warnings []string
}

// Patch returns the part of a change that its Session made. It fails where that is entangled with another session's.
func (r *Resolver) Patch(ctx context.Context, change Change) (Patch, error) {
	t := r.newTracing(ctx)
	defer t.close()

	traced, err := t.traceDiff(ctx, change)
	if err != nil {
		return Patch{}, err
	}

	var patch Patch
	var text strings.Builder
	var entangled []string
	for _, file := range traced.files {
		part := file.partOf(traced.session)
		for _, line := range part.entangled {
			entangled = append(entangled, fmt.Sprintf("%s:%d", file.Path, line))
		}
		if part.unexplained > 0 {
			const warning = "%s: %d lines that no edit explains lie among the session's, and are in the patch"
			patch.Warnings = append(patch.Warnings, fmt.Sprintf(warning, file.Path, part.unexplained))
		}
		if len(file.lines) == 0 {
			patch.Warnings = append(patch.Warnings, file.Path+": its change has no lines by which to tell whose it is, and is left out")
		}
		file.write(&text, part.lines)
	}

	if len(entangled) > 0 {
		err := fmt.Errorf("its hunks cannot be separated from another session's at %s", strings.Join(entangled, ", "))
		return Patch{}, hint.Wrap(err, "name the other files after --, and stage those hunks with 'git add -p'")
	}
	patch.Text = text.String()
	return patch, nil
}

// part is a file as it would be with one session's changes alone.
type part struct {
	lines       []tracedLine
	entangled   []int
	unexplained int
}

func (f tracedFile) partOf(session string) (p part) {
	for rest := f.lines; len(rest) > 0; {
		size := slices.IndexFunc(rest, func(line tracedLine) bool { return (line.side == Context) != (rest[0].side == Context) })
		if size < 0 {
			size = len(rest)
		}
		p.addStretch(rest[:size], session)
		rest = rest[size:]
	}

	// A last line without a line break cannot be kept if lines are put after it.
	for i, line := range p.lines[:max(len(p.lines)-1, 0)] {
		if !strings.HasSuffix(line.text, "\n") && line.side != Removed {
			p.entangled = append(p.entangled, p.lines[i].new)
		}
	}
	return p
}

// addStretch takes unchanged lines, or one hunk: some removed lines and then some added ones.
func (p *part) addStretch(lines []tracedLine, session string) {
	split := slices.IndexFunc(lines, func(line tracedLine) bool { return line.side == Added })
	if split < 0 {
		split = len(lines)
	}
	removed, added := lines[:split], lines[split:]
	isOwn := func(line tracedLine) bool { return line.isOf(session) }
	isOthers := func(line tracedLine) bool { return line.edit != nil && !isOwn(line) }

	// One session has put something in the place of what another took out.
	hasOnlyOthers := func(side []tracedLine) bool {
		return slices.ContainsFunc(side, isOthers) && !slices.ContainsFunc(side, isOwn)
	}
	isEntangled := (hasOnlyOthers(added) && slices.ContainsFunc(removed, isOwn)) ||
		(hasOnlyOthers(removed) && !slices.ContainsFunc(added, isOthers) && slices.ContainsFunc(added, isOwn))

	// With no other session in the hunk, what its lines replace goes with them.
	takesAllRemoved := slices.ContainsFunc(added, isOwn) && !slices.ContainsFunc(lines, isOthers)

	for i, side := range [][]tracedLine{removed, added} {
		from, to := ownSpan(side, isOwn)
		if i == 0 && takesAllRemoved {
			from, to = 0, len(side)
		}
		isEntangled = isEntangled || (i == 1 && slices.ContainsFunc(side[from:to], isOthers))

		for at, line := range side {
			isTaken := from <= at && at < to && !isOthers(line)
			if isTaken && line.edit == nil && attribution.Fingerprint(line.text) != 0 {
				p.unexplained++
			}
			if !isTaken && line.side == Removed {
				line.side = Context
			}
			if isTaken || line.side == Context {
				p.lines = append(p.lines, line)
			}
		}
	}
	if isEntangled {
		p.entangled = append(p.entangled, max(lines[len(lines)-1].new-len(added)+1, 1))
	}
}

// ownSpan reaches from a session's first line to its last, and over the braces and blank lines beside those that nobody has.
func ownSpan(lines []tracedLine, isOwn func(tracedLine) bool) (from, to int) {
	if from = slices.IndexFunc(lines, isOwn); from < 0 {
		return 0, 0
	}
	for to = len(lines); !isOwn(lines[to-1]); {
		to--
	}

	isLoose := func(line tracedLine) bool { return line.edit == nil && attribution.Fingerprint(line.text) == 0 }
	if !slices.ContainsFunc(lines[:from], func(line tracedLine) bool { return !isLoose(line) }) {
		from = 0
	}
	for to < len(lines) && isLoose(lines[to]) {
		to++
	}
	return from, to
}

// write prints the patch that makes some lines of the file, if they change anything.
func (f tracedFile) write(w *strings.Builder, lines []tracedLine) {
	old, now := 0, 0
	for i, line := range lines {
		if line.side != Added {
			old++
		}
		if line.side != Removed {
			now++
		}
		lines[i].old, lines[i].new = old, now
	}

	hunks := Windows(lines, func(line tracedLine) bool { return line.side != Context })
	if len(hunks) > 0 {
		f.writeHeader(w, now == 0)
	}
	for _, hunk := range hunks {
		shown := make([]DiffLine, len(hunk))
		for i, line := range hunk {
			shown[i] = line.report()
		}

		w.WriteString(HunkHeader(shown) + "\n")
		for _, line := range hunk {
			w.WriteString(line.side.Sign() + line.text)
			if !strings.HasSuffix(line.text, "\n") {
				w.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
}

func (f tracedFile) writeHeader(w *strings.Builder, isEmptied bool) {
	before, after := quotedPath("a/"+cmp.Or(f.From, f.Path)), quotedPath("b/"+f.Path)
	fmt.Fprintf(w, "diff --git %s %s\n", before, after)

	switch {
	case f.OldMode == "":
		fmt.Fprintf(w, "new file mode %s\n", f.NewMode)
		before = "/dev/null"
	case f.NewMode == "" && isEmptied:
		fmt.Fprintf(w, "deleted file mode %s\n", f.OldMode)
		after = "/dev/null"
	case f.NewMode != "" && f.NewMode != f.OldMode:
		fmt.Fprintf(w, "old mode %s\nnew mode %s\n", f.OldMode, f.NewMode)
	}
	if f.From != "" {
		fmt.Fprintf(w, "rename from %s\nrename to %s\n", quotedPath(f.From), quotedPath(f.Path))
	}
	fmt.Fprintf(w, "--- %s\n+++ %s\n", before, after)
}

func quotedPath(path string) string {
	if strings.ContainsAny(path, "\"\\\t\n") {
		return strconv.Quote(path)
	}
	return path
}

// Sign returns what a line of that side starts with in a patch.
func (s Side) Sign() string { return map[Side]string{Added: "+", Removed: "-", Context: " "}[s] }

// HunkHeader returns the line that git would put above some adjacent lines.
func HunkHeader(lines []DiffLine) string {
	// A side counts from its first line, or if it has none, names the line before.
	span := func(start int, absent Side) string {
		count := len(slices.DeleteFunc(slices.Clone(lines), func(line DiffLine) bool { return line.Side == absent }))
		if lines[0].Side == absent && count > 0 {
			start++
		}
		return fmt.Sprintf("%d,%d", start, count)
	}
	return "@@ -" + span(lines[0].Old, Added) + " +" + span(lines[0].New, Removed) + " @@"
}
