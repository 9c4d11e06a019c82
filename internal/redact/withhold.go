package redact

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"provenance/internal/activity"
	"provenance/internal/shell"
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
func (r *Redactor) reasonFor(event transcript.Event, touches []activity.Touch) reason {
	why := r.calls[event.CallID]
	for _, id := range event.Repeats {
		why = cmp.Or(why, r.calls[id])
	}

	for _, touch := range touches {
		if slices.ContainsFunc(touch.Reads, r.Excludes) || r.writesExcluded(touch) {
			return excludedFile
		}
		if slices.ContainsFunc(touch.Commands, printsSecrets) {
			why = secretCommand
		}
	}

	if why == "" && isEnvironment(event.Output) {
		return secretCommand
	}
	return why
}

// writesExcluded is false for a plain copy, which shows nothing.
func (r *Redactor) writesExcluded(touch activity.Touch) bool {
	return len(touch.Copies) == 0 && slices.ContainsFunc(touch.Writes, r.Excludes)
}

// withhold returns event without the text that came from an excluded file or a secret's command,
// and that text.
func (r *Redactor) withhold(event transcript.Event, touches []activity.Touch) (_ transcript.Event, hidden []string) {
	hide := func(text *string, why reason) {
		if *text != "" {
			hidden = append(hidden, *text)
			*text = string(why)
		}
	}
	hideManifests := func(text *string) {
		var lines string
		if *text, lines = withholdSecretData(*text); lines != "" {
			hidden = append(hidden, lines)
		}
	}
	hideLines := func(text *string) {
		var lines string
		if *text, lines = r.withholdLines(event.Directory, *text); lines != "" {
			hidden = append(hidden, lines)
		}
		hideManifests(text)
	}

	var spelled []secretText
	for _, touch := range touches {
		texts, why := r.secretTexts(touch)
		if r.writesExcluded(touch) && len(touch.Commands) > 0 {
			texts = append(texts, r.assignedValues(event.Command)...)
		}
		for _, text := range texts {
			spelled = append(spelled, secretText{text, why})
			hidden = append(hidden, text)
			event.Input = ""
		}
	}
	event.Command = withoutTexts(event.Command, spelled, touches)
	hideLines(&event.Command)

	event.Edits = slices.Clone(event.Edits)
	for i := range event.Edits {
		edit := &event.Edits[i]
		change := activity.Touches(transcript.Event{Directory: event.Directory, Edits: event.Edits[i : i+1]})[0]
		switch {
		case r.writesExcluded(change):
			hide(&edit.Old, excludedFile)
			hide(&edit.New, excludedFile)
		case strings.HasSuffix(edit.Path, ".patch") || strings.HasSuffix(edit.Path, ".diff"):
			hideLines(&edit.New)
		default:
			hideManifests(&edit.Old)
			hideManifests(&edit.New)
		}
	}

	// A note, such as that of a job that has ended, has its output in Text.
	output := &event.Output
	if event.Kind == transcript.Note {
		output = &event.Text
	}

	if why := r.reasonFor(event, touches); why != "" {
		announced := Announcements(*output)
		hide(output, why)
		event.Input = ""
		if announced != "" && strings.Contains(event.Command, "git") {
			*output += "\n" + announced
		}
	} else {
		hideLines(output)
	}
	return event, hidden
}

type secretText struct {
	text string
	why  reason
}

// secretTexts returns what a call spells out of an excluded file's contents, or of a secret that it stores.
func (r *Redactor) secretTexts(touch activity.Touch) (texts []string, why reason) {
	if r.writesExcluded(touch) {
		texts = slices.Clone(touch.Texts)
		why = excludedFile
	} else if len(touch.Commands) > 0 {
		last := touch.Commands[len(touch.Commands)-1]
		if values, stores := storedSecrets(last); stores {
			texts = slices.Concat(values, []string{last.Input})
			why = secretCommand
		} else if last.Source == "" && slices.ContainsFunc(touch.Reads, r.Excludes) {
			// A program that is not known, such as patch, may put its input or an argument in the file that it names.
			texts = append(r.generatedOperands(last), last.Input)
			why = excludedFile
		}
	}

	// Some programs take their file's name where others take text.
	return slices.DeleteFunc(texts, func(text string) bool {
		isTarget := func(file string) bool { return path.Base(file) == path.Base(text) }
		return strings.TrimSpace(text) == "" || (!strings.ContainsAny(text, "= \n") && slices.ContainsFunc(touch.Writes, isTarget))
	}), why
}

// generatedOperands returns those that look like a secret. A hash has one case, and a path has slashes.
func (r *Redactor) generatedOperands(command shell.Command) []string {
	return slices.DeleteFunc(command.Operands(), func(operand string) bool {
		return !hasBothCases(operand) || strings.Contains(operand, "/") || !r.rules.mayBeGenerated(operand)
	})
}

var assignment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b([A-Z][A-Z0-9_]*)=["']?([^\s"';]+)`)
})

// assignedValues returns what a command line puts in variables, from where envsubst or env may write it to a file.
func (r *Redactor) assignedValues(line string) (values []string) {
	for _, match := range assignment().FindAllStringSubmatch(line, -1) {
		name, value := match[1], match[2]
		if !isOrdinaryName(name) && r.rules.mayBePassword(value) && !r.Excludes(value) {
			values = append(values, value)
		}
	}
	return values
}

// withoutTexts takes texts out of a command line. Where quotes or variables keep one from being
// found, all of the line goes, but for its commits: they are what ties a commit to this call.
func withoutTexts(line string, texts []secretText, touches []activity.Touch) string {
	const shortest = 4 // less is a bracket or a format, and would be found all over

	original := line
	slices.SortStableFunc(texts, func(a, b secretText) int { return cmp.Compare(len(b.text), len(a.text)) })
	for _, secret := range texts {
		text := strings.TrimSpace(secret.text)
		escaped := strings.ReplaceAll(text, "\n", `\n`)
		switch {
		case len(text) < shortest || line == "":
		case strings.Contains(original, text):
			line = strings.ReplaceAll(line, text, string(secret.why))
		case strings.Contains(original, escaped):
			line = strings.ReplaceAll(line, escaped, string(secret.why))
		default:
			return string(secret.why) + commitsIn(touches)
		}
	}
	return line
}

// commitsIn returns a line for each "git commit" of a call.
func commitsIn(touches []activity.Touch) string {
	var lines strings.Builder
	for _, touch := range touches {
		if len(touch.Commands) == 0 {
			continue
		}

		if subcommand, args, _ := touch.Commands[len(touch.Commands)-1].Git(); subcommand == "commit" {
			lines.WriteString("\ngit commit")
			for _, arg := range args {
				lines.WriteString(" '" + strings.ReplaceAll(arg, "'", `'\''`) + "'")
			}
		}
	}
	return lines.String()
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

var announcement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\[[^\]\n]{1,200} [0-9a-f]{4,64}\] .{0,500}\n?$`)
})
