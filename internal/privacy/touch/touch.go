// Package touch says what a call may have done with files. It errs towards naming too many,
// since it is for deciding what must not be shown.
package touch

import (
	"path"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"provenance/internal/base/lazy"
	"provenance/internal/base/words"
	"provenance/internal/parse/patch"
	"provenance/internal/parse/shell"
	"provenance/transcript"
)

// Touch is what one tool or program of a call may have done with files. Its paths have slashes, and are
// absolute unless they start with a variable or "~", or the call has no directory.
type Touch struct {
	// Commands are the program, after those that are piped into it. A tool has none.
	Commands []shell.Command
	// Reads are the files, or patterns, whose contents it may print or pass on.
	Reads []string
	// Copies are the files that it copies to Writes without printing them.
	Copies []string
	Writes []string
	// Texts are what the call spells out of the text that goes to Writes.
	Texts []string
	// Script is the file that it runs as a program, if any.
	Script string
	// Directory is where the program runs.
	Directory string
}

// Of returns what a call may have done with files, whether or not it succeeded.
func Of(event transcript.Event) []Touch {
	var touches []Touch
	for _, file := range event.Reads {
		touches = append(touches, Touch{Reads: pathsIn(event.Directory, file)})
	}
	for _, edit := range event.Edits {
		touches = append(touches, touchOfEdit(event.Directory, edit))
	}

	touches = append(touches, touchesOfLine(event.Directory, event.Command, 0)...)
	if event.Shell == transcript.PowerShell {
		for _, command := range shell.ParsePowerShell(event.Command) {
			touches = append(touches, touchOfCommand(event.Directory, command, false))
		}
	}

	var input any
	if event.Input != "" && json.Unmarshal([]byte(event.Input), &input) == nil {
		touches = append(touches, touchesOfInput(event.Directory, "script", input)...)
	}
	return touches
}

func touchOfEdit(directory string, edit transcript.Edit) Touch {
	if edit.To != "" && edit.New == "" {
		return Touch{Copies: pathsIn(directory, edit.Path), Writes: pathsIn(directory, edit.To)}
	}

	files := append(pathsIn(directory, edit.Path), pathsIn(directory, edit.To)...)
	return Touch{Writes: files, Texts: []string{edit.Old, edit.New}}
}

// scriptArguments are what tools call a command line or a program.
const scriptArguments = " command commands cmd code script chars source program js javascript python expression" +
	" function snippet input "

// touchesOfInput goes by the names of a tool's arguments. An input that is one string is a script.
func touchesOfInput(directory, name string, value any) []Touch {
	var touches []Touch
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			touches = append(touches, touchesOfInput(directory, strings.ToLower(name), member)...)
		}
	case []any:
		for _, item := range value {
			touches = append(touches, touchesOfInput(directory, name, item)...)
		}
	case string:
		namesFile := strings.Contains(name, "path") || strings.Contains(name, "file")
		switch {
		case namesFile || words.Has("uri glob include", name):
			return []Touch{{Reads: pathsIn(directory, value)}}
		case words.Has(scriptArguments, name):
			return touchesOfLine(directory, value, 0)
		default:
			return touchesOfPatch(directory, value)
		}
	}
	return touches
}

// pathSuffix is what tools let follow a path: a choice of lines, a tag, a fragment or a query.
var pathSuffix = lazy.Regexp(`[:#?][^/\\]*$`)

// pathsIn returns each path that a tool's argument may stand for, since agents differ in how they write them.
func pathsIn(directory, argument string) []string {
	if argument == "" {
		return nil
	}

	paths := []string{shell.Resolve(directory, argument)}
	for _, part := range strings.FieldsFunc(argument, func(r rune) bool { return strings.ContainsRune(";, \n", r) }) {
		part = strings.TrimPrefix(strings.Trim(part, `[]{}"'@`), "file://")
		if part = pathSuffix().ReplaceAllString(part, ""); part != argument && part != "" {
			paths = append(paths, shell.Resolve(directory, part))
		}
	}
	return paths
}

// touchesOfPatch finds a patch for the apply_patch tool, also one that stands in a string of a script.
func touchesOfPatch(directory, text string) []Touch {
	start := strings.Index(text, patch.Begin)
	if start < 0 {
		return nil
	}
	if text = text[start:]; strings.HasPrefix(text, patch.Begin+`\n`) {
		text = shell.Unescape(text)
	}

	var touches []Touch
	for _, edit := range patch.Edits(text) {
		touches = append(touches, touchOfEdit(directory, edit))
	}
	return touches
}

// maxHops bounds how many machines or shells deep a command is followed.
const maxHops = 2

func touchesOfLine(directory, line string, hops int) []Touch {
	if line == "" {
		return nil
	}
	commands := shell.Parse(line)

	// What one program lists, another may open.
	passesNames := strings.Contains(line, "xargs") || strings.Contains(line, " read ")
	substitutes := slices.ContainsFunc(commands, func(command shell.Command) bool {
		return !ShowsNoContents(command) && slices.ContainsFunc(command.Args, shell.HasUnknownOutput)
	})

	touches := make([]Touch, len(commands))
	for i, command := range commands {
		isPassedOn := (passesNames && len(command.Filters) > 0) || (substitutes && words.Has(listers, command.Program()))
		touches[i].add(touchOfCommand(directory, command, isPassedOn))

		// The next command of a pipeline is given all that this one was.
		if len(command.Filters) > 0 && i+1 < len(commands) {
			touches[i+1].add(Touch{Commands: touches[i].Commands, Reads: touches[i].Reads, Texts: touches[i].Texts})
		}
	}

	for _, command := range commands {
		if hops < maxHops {
			for _, inner := range remoteLines(command) {
				touches = append(touches, touchesOfLine(directory, inner, hops+1)...)
			}
		}
	}

	// Whether a variable was set is not known, so its default counts too.
	if hops == 0 && strings.Contains(line, "${") {
		if withDefaults := defaultValue().ReplaceAllString(line, "$1"); withDefaults != line {
			for _, touch := range touchesOfLine(directory, withDefaults, maxHops) {
				touches = append(touches, Touch{Reads: touch.Reads})
			}
		}
	}
	return append(touches, touchesOfPatch(directory, line)...)
}

var defaultValue = lazy.Regexp(`\$\{\w+:?[-=]([^{}]+)\}`)

func (t *Touch) add(other Touch) {
	t.Commands = append(t.Commands, other.Commands...)
	t.Reads = append(t.Reads, other.Reads...)
	t.Copies = append(t.Copies, other.Copies...)
	t.Writes = append(t.Writes, other.Writes...)
	t.Texts = append(t.Texts, other.Texts...)
	t.Script = other.Script
	t.Directory = other.Directory
}

// touchOfCommand is for one program. isPassedOn says that another opens the files that it only names.
func touchOfCommand(directory string, command shell.Command, isPassedOn bool) Touch {
	touch := Touch{Commands: []shell.Command{command}, Texts: spelledOut(command)}
	named := namedFiles(command)
	operands := command.Operands()

	switch {
	case isCopy(command):
		touch.Copies = operands[:len(operands)-1]
		if target := operands[len(operands)-1]; !strings.HasSuffix(target, "/") && !words.Has(". ..", path.Base(target)) {
			touch.Writes = []string{target}
		}
	case writesNamedFiles(command):
		touch.Writes = named
	case isPassedOn || !ShowsNoContents(command):
		touch.Reads = named
	}

	for _, redirect := range command.Redirects {
		if redirect.Mode == shell.Read {
			touch.Reads = append(touch.Reads, filesInArgument(redirect.Path)...)
		} else if !strings.HasPrefix(redirect.Path, "/dev/") {
			touch.Writes = append(touch.Writes, redirect.Path)
		}
	}

	_, _, gitDir := command.Git()
	directory = shell.Resolve(shell.Resolve(directory, command.Dir), gitDir)
	touch.Directory = directory
	for _, files := range [][]string{touch.Reads, touch.Copies, touch.Writes} {
		for i, file := range files {
			files[i] = shell.Resolve(directory, file)
		}
	}
	if script := scriptOf(command); script != "" {
		touch.Script = shell.Resolve(directory, script)
	}
	return touch
}
