package redact

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"provenance/transcript"
)

// withheld stands for the contents of an excluded file.
const withheld = markPrefix + "excluded-file]"

// Event returns a copy of event with no secret in any field, and nothing of an excluded file's contents.
func (r *Redactor) Event(event transcript.Event) transcript.Event {
	event.Edits = slices.Clone(event.Edits)
	event.Reads = slices.Clone(event.Reads)
	event.Repeats = slices.Clone(event.Repeats)
	r.withholdExcluded(&event)
	fields := []*string{&event.Text, &event.Tool, &event.CallID, &event.Command, &event.Directory, &event.Output, &event.Model}
	for i := range event.Edits {
		fields = append(fields, &event.Edits[i].Path, &event.Edits[i].Old, &event.Edits[i].New, &event.Edits[i].To, (*string)(&event.Edits[i].Op))
	}
	for i := range event.Repeats {
		fields = append(fields, &event.Repeats[i])
	}
	for i := range event.Reads {
		fields = append(fields, &event.Reads[i])
	}
	for _, field := range fields {
		if *field != "" {
			*field = r.Text(*field)
		}
	}
	if event.Input != "" {
		event.Input = r.input(event.Input)
	}
	return event
}

// Withholds reports whether event read or changed an excluded file, so that none of its output may travel.
func (r *Redactor) Withholds(event transcript.Event) bool {
	excluded := func(file string) bool { return r.excluded.match(event.Directory, file) }
	touched := slices.ContainsFunc(event.Reads, excluded) || slices.ContainsFunc(event.Edits, func(edit transcript.Edit) bool { return excluded(edit.Path) })
	// A search of the file, or an edit that failed, names it only among its arguments.
	_, _ = rewriteStrings(event.Input, func(name, value string) string { // what is not JSON names no file
		name = strings.ToLower(name)
		touched = touched || (strings.Contains(name, "path") || strings.Contains(name, "file")) && excluded(value)
		return value
	})
	return touched
}

func (r *Redactor) withholdExcluded(event *transcript.Event) {
	if !r.Withholds(*event) {
		event.Output = r.withholdMatches(event.Directory, event.Output)
		return
	}
	event.Input, event.Output = "", withhold(event.Output)
	for i, edit := range event.Edits {
		if !r.excluded.match(event.Directory, edit.Path) {
			continue
		}
		// A patch that a shell applied stands in the command too.
		for line := range strings.Lines(edit.Old + "\n" + edit.New) {
			if line = strings.TrimSpace(line); len(line) > 3 {
				event.Command = strings.ReplaceAll(event.Command, line, withheld)
			}
		}
		event.Edits[i].Old, event.Edits[i].New = withhold(edit.Old), withhold(edit.New)
	}
}

// withholdMatches deals with a search of a whole directory, which prints FILE:TEXT or FILE:LINE:TEXT.
func (r *Redactor) withholdMatches(directory, output string) string {
	var kept strings.Builder
	lastFile, excluded := "", false
	for line := range strings.Lines(output) {
		file, text, found := strings.Cut(line, ":")
		if found && strings.ContainsAny(file, "./_") && !strings.ContainsAny(file, " \t\"'(") && strings.TrimSpace(text) != "" {
			if file != lastFile {
				lastFile, excluded = file, r.excluded.match(directory, file)
			}
			if excluded {
				line = file + ":" + withheld + text[len(strings.TrimRight(text, "\r\n")):]
			}
		}
		kept.WriteString(line)
	}
	return kept.String()
}

func withhold(contents string) string {
	if contents == "" {
		return ""
	}
	return withheld
}

// input redacts the strings of a call's arguments once they are decoded, each in sight of its name.
func (r *Redactor) input(arguments string) string {
	redacted, err := rewriteStrings(arguments, func(name, value string) string {
		return r.textBetween(name+`: "`, r.Text(value), `"`)
	})
	if err != nil {
		return r.Text(arguments)
	}
	return redacted
}

// rewriteStrings passes every string of a JSON text through rewrite, with the name of the member that it belongs to.
func rewriteStrings(text string, rewrite func(name, value string) string) (string, error) {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var out strings.Builder
	encoder := jsontext.NewEncoder(&out, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	name := ""
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return strings.TrimSuffix(out.String(), "\n"), nil
		}
		if err != nil {
			return "", err
		}
		if token.Kind() == '"' {
			if inside, count := decoder.StackIndex(decoder.StackDepth()); inside == '{' && count%2 == 1 {
				name = token.String()
				token = jsontext.String(rewrite("", name))
			} else {
				token = jsontext.String(rewrite(name, token.String()))
			}
		}
		if err := encoder.WriteToken(token); err != nil {
			return "", err
		}
	}
}
