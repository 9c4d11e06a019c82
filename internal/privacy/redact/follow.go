package redact

import (
	"path"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/base/words"
	"provenance/internal/privacy/touch"
	"provenance/transcript"
)

// Withheld text that goes to another file stays withheld there. This file follows it from call to call.

func (l *learner) follow(event transcript.Event, t touch.Touch) {
	l.noteCopies(t)
	l.noteWrites(t)
	l.noteDrafts(event, t)
	l.noteScriptRun(event, t)
}

// noteCopies marks the files to which a touch passes withheld text on.
func (l *learner) noteCopies(t touch.Touch) {
	passesOn := slices.ContainsFunc(t.Reads, l.Excludes) ||
		slices.ContainsFunc(t.Copies, l.Excludes) ||
		slices.ContainsFunc(t.Commands, printsSecrets)
	if !passesOn || writesProgram(t) {
		return
	}

	for _, file := range slices.Concat(t.Writes, outputFiles(t)) {
		l.copies[file] = true
	}

	// A copy into a directory keeps its name, and a command line does not show which target is one.
	for _, file := range t.Copies {
		if l.excluded.match(file) {
			l.copiedNames[path.Base(file)] = true
		}
	}
}

// writesProgram reports whether the names of secrets in a touch are more likely code that it writes than its own.
func writesProgram(t touch.Touch) bool {
	return len(t.Reads) == 0 && lastCommand(t).Source != ""
}

// outputFiles returns the files that a touch is taken to read, but that an option such as "-o" says it writes.
func outputFiles(t touch.Touch) []string {
	var files []string
	for _, command := range t.Commands {
		at := slices.IndexFunc(command.Args, func(arg string) bool { return words.Has("-o -out --output", arg) })
		if at < 0 || at == len(command.Args)-1 {
			continue
		}

		name := path.Base(command.Args[at+1])
		for _, file := range t.Reads {
			if path.Base(file) == name {
				files = append(files, file)
			}
		}
	}
	return files
}

// noteWrites remembers which files the tree spelled out, and the text of those that can be run.
func (l *learner) noteWrites(t touch.Touch) {
	const maxScriptBytes = 256 << 10

	for _, file := range t.Writes {
		if len(t.Texts) > 0 {
			l.written[file] = true
		}
		if isScript(file) && len(l.scripts[file]) < maxScriptBytes {
			l.scripts[file] = append(l.scripts[file], strings.Join(t.Texts, "\n")+"\n"...)
		}
	}
}

func isScript(file string) bool {
	extension := path.Ext(file)
	return extension == "" || words.Has(".sh .bash .zsh .py .js .mjs .cjs .ts .rb .pl .php .go", extension)
}

// noteDrafts marks a file that the tree spelled out, once it goes into an excluded one.
func (l *learner) noteDrafts(event transcript.Event, t touch.Touch) {
	if !slices.ContainsFunc(t.Writes, l.excluded.match) {
		return
	}

	for _, file := range slices.Concat(t.Copies, t.Reads) {
		if l.written[file] && file != t.Script && !l.Excludes(file) {
			l.copies[file] = true
			l.foundDraft = true
			l.lastLesson = max(l.lastLesson, event.Time, event.EndTime)
		}
	}
}

// noteScriptRun judges a call that runs a script of the tree's own as if the script stood in its command line.
func (l *learner) noteScriptRun(event transcript.Event, t touch.Touch) {
	script := l.scripts[t.Script]
	if len(script) == 0 || event.CallID == "" {
		return
	}

	run := transcript.Event{Command: string(script), Directory: event.Directory}
	if why := l.reasonFor(run, touch.Of(run)); why != "" {
		l.calls[event.CallID] = why
	}
}

// movedOutput finds the file in which an agent keeps an output that is long, or still to come.
var movedOutput = lazy.Regexp(`(?:saved|written) to: (/\S*[^\s.])`)

// noteWithheldCall remembers a call whose output is withheld, for the events and files that repeat it.
func (l *learner) noteWithheldCall(event transcript.Event, why reason) {
	if event.CallID != "" {
		l.calls[event.CallID] = why
	}

	if strings.Contains(event.Output, " to: ") {
		for _, match := range movedOutput().FindAllStringSubmatch(event.Output, -1) {
			l.copies[match[1]] = true
		}
	}
}
