package redact

import (
	"maps"
	"slices"
	"strings"

	"provenance/internal/base/words"
	"provenance/internal/privacy/touch"
	"provenance/transcript"
)

// This file withholds the contents of files outside the repository.

const outsideFile reason = markPrefix + "outside-repository]"

// foreign is what a tree shows of the files outside.
type foreign struct {
	// scratch has the files outside that hold only the tree's own output, such as a test's log.
	scratch map[string]bool
	// calls has the ids of the calls that showed another file.
	calls map[string]bool
	// lines are those that such a call showed.
	lines lineSet
}

func newForeign() foreign {
	return foreign{map[string]bool{}, map[string]bool{}, lineSet{newValueSet()}}
}

func (f foreign) clone() foreign {
	return foreign{maps.Clone(f.scratch), maps.Clone(f.calls), lineSet{f.lines.clone()}}
}

func (r *Redactor) isForeign(file string) bool {
	return !r.foreign.scratch[file] && r.scope.Locate(file).IsOutside
}

func (l *learner) noteForeign(event transcript.Event, touches []touch.Touch) {
	const shortestQuote = 24

	showsForeign := false
	for _, t := range touches {
		showsForeign = showsForeign || l.readsForeign(t)
		for _, file := range t.Writes {
			isOutput := len(t.Texts) == 0 && len(t.Commands) > 0 && len(t.Copies) == 0
			where := l.scope.Locate(file)
			isPlan := strings.Contains(file, "/.claude/plans/") // it is the session's answer to a request
			isOwn := isPlan || (!where.InOtherRepository && (where.IsTemporary || isOutput))
			l.foreign.scratch[file] = isOwn && !showsForeign && !slices.ContainsFunc(t.Copies, l.isForeign)
		}
	}

	if !l.showsForeign(event, touches) {
		if strings.Contains(event.Output, " to: ") {
			for _, match := range movedOutput().FindAllStringSubmatch(event.Output, -1) {
				l.foreign.scratch[match[1]] = true
			}
		}
		return
	}

	l.foreign.calls[event.CallID] = event.CallID != ""
	for line := range strings.Lines(event.Output) {
		l.foreign.lines.add(withoutGutter(line), shortestQuote)
	}
}

// showsForeign reports whether an event's output may have the contents of a file outside.
func (r *Redactor) showsForeign(event transcript.Event, touches []touch.Touch) bool {
	return r.foreign.calls[event.CallID] ||
		slices.ContainsFunc(event.Repeats, func(id string) bool { return r.foreign.calls[id] }) ||
		slices.ContainsFunc(touches, r.readsForeign) || slices.ContainsFunc(touches, r.editsForeign)
}

// editsForeign is for a tool, whose output may show the lines around its edit.
func (r *Redactor) editsForeign(t touch.Touch) bool {
	return len(t.Commands) == 0 && len(t.Copies) == 0 && slices.ContainsFunc(t.Writes, r.isForeign)
}

// readsForeign asks more of a program's argument than [Redactor.Excludes] does. Many arguments look like
// a path outside, such as a compiler's -o or an API's route, and their output is the work's own.
func (r *Redactor) readsForeign(t touch.Touch) bool {
	const (
		printers = " cat head tail less more bat nl tac cut sort uniq strings xxd od hexdump base64 zcat sed awk jq yq" +
			" diff cmp comm paste column pdftotext sqlite3 unzip tar find xargs get-content "
		searchers = " grep egrep fgrep zgrep rg ag ack git "
	)
	if len(t.Commands) == 0 {
		return slices.ContainsFunc(t.Reads, r.isForeign)
	}

	command := lastCommand(t)
	searches := words.Has(searchers, command.Program())
	if !touch.ShowsNoContents(command) && len(t.Commands) == 1 {
		where := r.scope.Locate(t.Directory)
		if where.InOtherRepository || (where.IsOutside && searches && len(t.Reads) == 0) {
			return true
		}
	}

	prints := searches || words.Has(printers, command.Program())
	return slices.ContainsFunc(t.Reads, func(file string) bool {
		if !r.isForeign(file) {
			return false
		}
		where := r.scope.Locate(file)
		isProgram := len(command.Args) > 0 && strings.HasSuffix(file, "/"+command.Program())
		return !isProgram && (where.IsData || where.InOtherRepository || (prints && len(t.Commands) == 1) ||
			(command.Source != "" && strings.Count(file, "/") > 2 && strings.Contains(file, ".")))
	})
}

// withoutForeign takes the contents of files outside the repository out of an event.
func (r *Redactor) withoutForeign(event transcript.Event, touches []touch.Touch) transcript.Event {
	event.Edits = slices.Clone(event.Edits)
	for i, edit := range event.Edits {
		if edit.Path != "" && r.isForeign(fileOf(event, edit)) {
			event.Edits[i].Old = markedOutside(edit.Old)
			event.Edits[i].New = markedOutside(edit.New)
		}
	}

	var spelled []string
	for _, t := range touches {
		if slices.ContainsFunc(t.Writes, r.isForeign) && !slices.ContainsFunc(t.Writes, r.isInside) {
			spelled = append(spelled, t.Texts...)
		}
	}
	event = withoutSpelled(event, touches, spelled, outsideFile)

	switch {
	case event.Kind == transcript.Prompt:
	case !r.showsForeign(event, touches):
		// A reply, or a subagent's report, may quote what was read.
		event.Text = r.foreign.lines.without(event.Text, outsideFile, nil)
		if event.Command == "" && len(event.Reads) == 0 && len(event.Edits) == 0 {
			event.Output = r.foreign.lines.without(event.Output, outsideFile, nil)
		}
	case event.Kind == transcript.Note:
		event.Text = markedOutside(event.Text)
	default:
		announced := Announcements(event.Output)
		event.Output = markedOutside(event.Output)
		if announced != "" {
			event.Output += "\n" + announced
		}
	}
	return event
}

func (r *Redactor) isInside(file string) bool { return !r.scope.Locate(file).IsOutside }

// markedOutside returns the mark for a text, unless that is empty, or withheld for another reason.
func markedOutside(text string) string {
	if text == "" || text == string(excludedFile) || text == string(secretCommand) {
		return text
	}
	return string(outsideFile)
}
