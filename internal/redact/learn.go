package redact

import (
	"context"
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"provenance/internal/activity"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Transcripts is where a tree's events are read from, such as a [sessionstore.Store].
type Transcripts interface {
	Events(ctx context.Context, sessionID string) iter.Seq2[transcript.Event, error]
}

// learned is what only a whole tree shows. It does not change once Learn has returned.
type learned struct {
	values valueSet
	// copies are the files to which withheld text went.
	copies map[string]bool
	// copiedNames are the names of excluded files that were copied, perhaps into a directory.
	copiedNames map[string]bool
	// calls has, by CallID, the calls of which all output is withheld.
	calls map[string]reason
	// steps has the events of which anything is withheld, as they are in the transcript.
	steps map[step]transcript.Event
}

type step struct {
	sessionID string
	seq       int64
}

// Learn returns a redactor that also knows the sessions of a tree: which files hold copies of
// excluded ones, which events repeat a withheld call, and which secret-like values stood in
// withheld text. It learns what it can from a transcript that cannot be read to its end.
func (r *Redactor) Learn(ctx context.Context, from Transcripts, tree []sessionstore.Session) (*Redactor, error) {
	l := learner{
		Redactor:  r.clone(),
		scripts:   map[string]string{},
		written:   map[string]bool{},
		found:     map[string]bool{},
		repeating: map[step]transcript.Event{},
	}

	l.read(ctx, from, tree)
	if l.foundDraft {
		l.read(ctx, from, tree) // the steps that wrote it have gone by
	}

	// A script comes before the calls that it makes.
	for at, event := range l.repeating {
		if l.reasonFor(event, nil) != "" {
			l.steps[at] = event
		}
	}

	// An environment has the session's own id, and a password may be the project's name.
	var public []string
	for _, session := range tree {
		public = append(public, session.ID, session.Location.Directory)
	}
	names := strings.Join(public, "\n")
	for value := range l.found {
		if !strings.Contains(names, value) {
			l.values.add(value)
		}
	}
	return l.Redactor, context.Cause(ctx)
}

func (r *Redactor) clone() *Redactor {
	clone := newRedactor(r.rules, r.excluded)
	maps.Copy(clone.values.all, r.values.all)
	maps.Copy(clone.values.lengths, r.values.lengths)
	maps.Copy(clone.copies, r.copies)
	maps.Copy(clone.copiedNames, r.copiedNames)
	maps.Copy(clone.calls, r.calls)
	maps.Copy(clone.steps, r.steps)
	return clone
}

// Withheld returns an event of a learned tree as the transcript has it, if any of it is withheld
// for where it came from. It is for finding what a result quotes of that event.
func (r *Redactor) Withheld(sessionID string, seq int64) (event transcript.Event, found bool) {
	event, found = r.steps[step{sessionID, seq}]
	return event, found
}

// learner fills a redactor that nobody else has yet.
type learner struct {
	*Redactor
	// scripts has, by path, the text that the tree wrote to files that can be run.
	scripts map[string]string
	// written has the files into which the tree spelled text out.
	written map[string]bool
	// foundDraft is true if one of those then became an excluded file, as by "mv draft .env".
	foundDraft bool
	found      map[string]bool
	repeating  map[step]transcript.Event
}

func (l *learner) read(ctx context.Context, from Transcripts, tree []sessionstore.Session) {
	for _, session := range tree {
		for event, err := range from.Events(ctx, session.ID) {
			if err != nil || ctx.Err() != nil {
				break
			}
			l.add(ctx, step{session.ID, event.Seq}, event)
		}
	}
}

func (l *learner) add(ctx context.Context, at step, event transcript.Event) {
	touches := activity.Touches(event)
	for _, touch := range touches {
		l.follow(event, touch)
	}

	why := l.reasonFor(event, touches)
	if why != "" && event.CallID != "" {
		l.calls[event.CallID] = why
	}
	if why != "" && strings.Contains(event.Output, " to: ") {
		for _, match := range movedOutput().FindAllStringSubmatch(event.Output, -1) {
			l.copies[match[1]] = true
		}
	}

	runsGit := strings.Contains(event.Command, "git ")
	_, hidden := l.withhold(event, touches)
	for _, text := range hidden {
		for _, value := range l.rules.secretLike(ctx, withoutEscapes(text), runsGit) {
			l.found[value] = true
		}
	}

	switch {
	case len(hidden) > 0:
		l.steps[at] = event
	case len(event.Repeats) > 0:
		l.repeating[at] = event
	}
}

// movedOutput finds the file in which an agent keeps an output that is long, or still to come.
var movedOutput = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:saved|written) to: (/\S*[^\s.])`) })

// follow notes where withheld text goes, and what the scripts that the tree wrote do when they run.
func (l *learner) follow(event transcript.Event, touch activity.Touch) {
	passesOn := slices.ContainsFunc(touch.Reads, l.Excludes) || slices.ContainsFunc(touch.Copies, l.Excludes) ||
		slices.ContainsFunc(touch.Commands, printsSecrets)

	for _, file := range touch.Writes {
		if passesOn && !writesProgram(touch) {
			l.copies[file] = true
		}
		if len(touch.Texts) > 0 {
			l.written[file] = true
		}
		if isScript(file) && len(l.scripts[file]) < maxScriptBytes {
			l.scripts[file] += strings.Join(touch.Texts, "\n") + "\n"
		}
	}

	if passesOn {
		for _, file := range outputFiles(touch) {
			l.copies[file] = true
		}
	}

	// A copy into a directory keeps its name, and a command line does not show which target is one.
	for _, file := range touch.Copies {
		if l.excluded.match(file) {
			l.copiedNames[path.Base(file)] = true
		}
	}

	if slices.ContainsFunc(touch.Writes, l.excluded.match) {
		for _, file := range slices.Concat(touch.Copies, touch.Reads) {
			if l.written[file] && file != touch.Script && !l.Excludes(file) {
				l.copies[file] = true
				l.foundDraft = true
			}
		}
	}

	if text := l.scripts[touch.Script]; text != "" && event.CallID != "" {
		run := transcript.Event{Command: text, Directory: event.Directory}
		if why := l.reasonFor(run, activity.Touches(run)); why != "" {
			l.calls[event.CallID] = why
		}
	}
}

// outputFiles returns the files that a touch is taken to read, but that an option such as "-o" says it writes.
func outputFiles(touch activity.Touch) []string {
	var files []string
	for _, command := range touch.Commands {
		at := slices.IndexFunc(command.Args, func(arg string) bool { return isAmong(" -o -out --output ", arg) })
		if at < 0 || at == len(command.Args)-1 {
			continue
		}

		name := path.Base(command.Args[at+1])
		for _, file := range touch.Reads {
			if path.Base(file) == name {
				files = append(files, file)
			}
		}
	}
	return files
}

// writesProgram reports whether the names of secrets in a touch are more likely code that it writes than its own.
func writesProgram(touch activity.Touch) bool {
	return len(touch.Reads) == 0 && len(touch.Commands) > 0 && touch.Commands[len(touch.Commands)-1].Source != ""
}

const maxScriptBytes = 256 << 10

func isScript(file string) bool {
	extension := path.Ext(file)
	return extension == "" || isAmong(" .sh .bash .zsh .py .js .mjs .cjs .ts .rb .pl .php .go ", extension)
}
