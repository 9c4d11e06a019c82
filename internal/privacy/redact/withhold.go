package redact

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/base/words"
	"provenance/internal/privacy/touch"
	"provenance/transcript"
)

// reason says why text is withheld for where it came from. It is the mark that takes the text's place.
type reason string

const (
	excludedFile  reason = ExcludedMark
	secretCommand reason = markPrefix + "secret-command]"
)

// ExcludedMark stands for the contents of an excluded file.
const ExcludedMark = markPrefix + "excluded-file]"

// reasonFor returns why none of an event's output may be shown, or "".
func (r *Redactor) reasonFor(event transcript.Event, touches []touch.Touch) reason {
	why := r.calls[event.CallID]
	for _, id := range event.Repeats {
		why = cmp.Or(why, r.calls[id])
	}

	for _, t := range touches {
		if slices.ContainsFunc(t.Reads, r.Excludes) || r.writesExcluded(t) {
			return excludedFile
		}
		if slices.ContainsFunc(t.Commands, printsSecrets) {
			why = secretCommand
		}
	}

	if why == "" && isEnvironment(event.Output) {
		return secretCommand
	}
	return why
}

// writesExcluded is false for a plain copy, which shows nothing.
func (r *Redactor) writesExcluded(t touch.Touch) bool {
	return len(t.Copies) == 0 && slices.ContainsFunc(t.Writes, r.Excludes)
}

// withhold returns event without the text that came from an excluded file or a secret's command,
// and that text.
func (r *Redactor) withhold(event transcript.Event, touches []touch.Touch) (_ transcript.Event, hidden []string) {
	w := withholder{Redactor: r, event: event, touches: touches}
	w.fromCommand()
	w.fromEdits()
	if len(w.hidden) > 0 && w.event.Reasoning != "" {
		w.event.Reasoning = ExcludedMark // it plans the text that the call writes
	}
	w.fromOutput()
	return w.event, w.hidden
}

// withholder takes text out of its copy of one event.
type withholder struct {
	*Redactor
	event   transcript.Event
	touches []touch.Touch
	// hidden is what has been taken out.
	hidden []string
}

func (w *withholder) fromCommand() {
	var spelled []secretText
	for _, t := range w.touches {
		texts, why := w.secretTexts(t)
		if w.writesExcluded(t) && len(t.Commands) > 0 {
			texts = append(texts, w.assignedValues(w.event.Command)...)
		}

		for _, text := range texts {
			spelled = append(spelled, secretText{text, why})
			w.hidden = append(w.hidden, text)
			w.event.Input = "" // the call's arguments have it too
		}
	}

	w.event.Command = withoutTexts(w.event.Command, spelled, w.touches)
	w.hideLines(&w.event.Command)
}

func (w *withholder) fromEdits() {
	w.event.Edits = slices.Clone(w.event.Edits) // the caller keeps its own

	for i := range w.event.Edits {
		edit := &w.event.Edits[i]
		alone := transcript.Event{Directory: w.event.Directory, Edits: []transcript.Edit{*edit}}

		switch {
		case w.writesExcluded(touch.Of(alone)[0]):
			w.hideAll(&edit.Old, excludedFile)
			w.hideAll(&edit.New, excludedFile)
		case words.Has(".patch .diff", path.Ext(edit.Path)):
			w.hideLines(&edit.New)
		default:
			w.hideSecretData(&edit.Old)
			w.hideSecretData(&edit.New)
		}
	}
}

func (w *withholder) fromOutput() {
	// A note, such as that of a job that has ended, has its output in Text.
	output := &w.event.Output
	if w.event.Kind == transcript.Note {
		output = &w.event.Text
	}

	why := w.reasonFor(w.event, w.touches)
	if why == "" {
		w.hideLines(output)
		return
	}

	announced := Announcements(*output)
	w.hideAll(output, why)
	w.event.Input = ""
	if announced != "" && strings.Contains(w.event.Command, "git") {
		*output += "\n" + announced
	}
}

func (w *withholder) hideAll(text *string, why reason) {
	if *text != "" {
		w.replace(text, string(why), *text)
	}
}

// hideLines is for text that may show an excluded file, or a Kubernetes Secret, among other things.
func (w *withholder) hideLines(text *string) {
	kept, hidden := w.withholdLines(w.event.Directory, *text)
	w.replace(text, kept, hidden)
	w.hideSecretData(text)
}

func (w *withholder) hideSecretData(text *string) {
	kept, hidden := withholdSecretData(*text)
	w.replace(text, kept, hidden)
}

func (w *withholder) replace(text *string, kept, hidden string) {
	*text = kept
	if hidden != "" {
		w.hidden = append(w.hidden, hidden)
	}
}

// Announcements returns the lines of an output in which git says that it made a commit. They are
// kept when the rest is not, since they prove which call made it.
func Announcements(output string) string {
	const most = 20

	var announced []string
	for line := range strings.Lines(output) {
		if line[0] == '[' && len(announced) < most && announcement().MatchString(line) {
			announced = append(announced, strings.TrimSuffix(line, "\n")+"\n")
		}
	}
	return strings.Join(announced, "")
}

var announcement = lazy.Regexp(`^\[[^\]\n]{1,200} [0-9a-f]{4,64}\] .{0,500}\n?$`)
