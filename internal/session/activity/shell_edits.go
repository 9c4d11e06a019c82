package activity

import (
	"slices"
	"strings"
	"sync"

	"provenance/internal/base/files"
	"provenance/internal/base/lazy"
	"provenance/internal/base/words"
	"provenance/internal/parse/patch"
	"provenance/internal/parse/shell"
	"provenance/transcript"
)

// ShellEdits returns what a call's command does to files. Its paths are resolved as those of an [Edit] are.
func ShellEdits(event transcript.Event) []Edit {
	if event.Command == "" || !event.Ran() {
		return nil
	}

	recorder := Recorder{Session: &Session{}}
	recorder.addShellEdits(Step{Seq: event.Seq, Time: event.Time}, event, commandsOf(event))
	return recorder.Edits
}

// addShellEdits returns, for each of the commands, the paths of the files that it edits.
func (r *Recorder) addShellEdits(step Step, event transcript.Event, commands []shell.Command) (editedBy [][]string) {
	commandLine := sync.OnceValue(func() string { return cut(event.Command, maxCommandBytes) })

	editedBy = make([][]string, len(commands))
	for i, command := range commands {
		// A call that failed is taken to have got as far as its last command.
		if event.Failed && i == len(commands)-1 {
			break
		}

		_, _, gitDir := command.Git()
		directory := shell.Resolve(shell.Resolve(event.Directory, command.Dir), gitDir)
		r.followGit(step, command, directory)
		r.followMkdir(command, directory)

		for _, edit := range r.editsBy(command, directory, len(event.Edits) > 0) {
			if !strings.HasPrefix(edit.Path, "/dev/") {
				edit.Command = commandLine()
				r.addEdit(step, event, directory, edit)
				editedBy[i] = append(editedBy[i], shell.Resolve(directory, edit.Path))
			}
		}
	}
	return editedBy
}

// editsBy returns what one command does to files. patchIsKnown says that the agent has read its patch already.
func (r *Recorder) editsBy(command shell.Command, directory string, patchIsKnown bool) []Edit {
	edits := redirected(command)
	program := command.Program()
	subcommand, args, _ := command.Git()
	if subcommand == "mv" || subcommand == "rm" {
		program = subcommand
		command.Args = append([]string{program}, args...)
	}

	switch {
	case program == "sed" || program == "gsed" || (program == "perl" && command.EditsInPlace()):
		return append(edits, streamEdits(command)...)
	case program == "apply_patch" && !patchIsKnown:
		return append(edits, literally(patch.Edits(command.Input+strings.Join(command.Operands(), "\n")))...)
	case program == "patch" || subcommand == "apply":
		return append(edits, r.patchEdits(command, directory)...)
	case program == "tee":
		return append(edits, teeEdits(command)...)
	case program == "mv":
		return append(edits, r.moves(command, subcommand == "mv", directory)...)
	case program == "rm" && !slices.Contains(command.Args, "--cached"):
		for _, file := range command.Operands() {
			edits = append(edits, Edit{Edit: transcript.Edit{Path: file, Op: transcript.Delete}})
		}
		return edits
	default:
		return append(edits, programEdits(command.Source)...)
	}
}

func literally(changes []transcript.Edit) []Edit {
	edits := make([]Edit, len(changes))
	for i, change := range changes {
		edits[i].Edit = change
	}
	return edits
}

// written is the edit that puts text in a file. Where the text is not known, it is marked as cut.
func written(file, text string, known, appends bool) Edit {
	edit := transcript.Edit{Path: file, Op: transcript.Write, New: text}
	if appends || !known {
		edit.Op = transcript.Replace
		edit.Cut = !known
	}
	return Edit{Edit: edit}
}

func redirected(command shell.Command) []Edit {
	var edits []Edit
	for _, redirect := range command.Redirects {
		if redirect.Mode == shell.Write || redirect.Mode == shell.Append {
			text, known := command.Prints()
			edits = append(edits, written(redirect.Path, text, known, redirect.Mode == shell.Append))
		}
	}
	return edits
}

func teeEdits(command shell.Command) []Edit {
	var edits []Edit
	for _, file := range command.Operands() {
		edits = append(edits, written(file, command.Input, command.Input != "", slices.Contains(command.Args, "-a")))
	}
	return edits
}

// patchEdits reads a patch from the command's input, or from a file that the session wrote.
func (r *Recorder) patchEdits(command shell.Command, directory string) []Edit {
	if slices.ContainsFunc(command.Args, func(arg string) bool { return words.Has("--check --dry-run --stat -R --reverse", arg) }) {
		return nil
	}

	names := command.Operands()
	for _, redirect := range command.Redirects {
		names = append(names, redirect.Path)
	}

	diff := command.Input
	for _, edit := range r.Edits {
		isThePatch := func(name string) bool { return shell.Resolve(directory, name) == edit.Path }
		if edit.Op == transcript.Write && slices.ContainsFunc(names, isThePatch) {
			diff = edit.New
		}
	}
	return literally(patch.Unified(diff))
}

var fileName = lazy.Regexp(`^[\w@./-]*\w\.[A-Za-z]\w{0,7}$`)

// maxProgramFiles bounds how many files one program is taken to write.
const maxProgramFiles = 20

// programEdits takes a program that writes files to write each one that it names.
func programEdits(source string) []Edit {
	if source == "" || !shell.WritesFile(source) {
		return nil
	}

	var names []string
	for _, literal := range shell.Literals(source) {
		if fileName().MatchString(literal) && !slices.Contains(names, literal) && len(names) < maxProgramFiles {
			names = append(names, literal)
		}
	}

	var edits []Edit
	for _, name := range names {
		edit := transcript.Edit{Path: name, Op: transcript.Replace, New: source}
		edits = append(edits, Edit{Edit: edit, Form: Program})
	}
	return edits
}

// followGit marks the edits that a command throws away. Those that git was given before are safe.
func (r *Recorder) followGit(step Step, command shell.Command, directory string) {
	subcommand, args, _ := command.Git()

	var paths []string
	switch {
	case words.Has("add commit stash", subcommand):
		r.saved = len(r.Edits)
	case subcommand == "reset" && slices.Contains(args, "--hard"):
		paths = []string{"."}
	case subcommand == "checkout", subcommand == "restore" && !slices.Contains(args, "--staged"):
		paths = args // a branch's name, or an option, is no file that was edited
	}

	for i := r.saved; i < len(r.Edits) && len(paths) > 0; i++ {
		edit := &r.Edits[i]
		isThrownAway := slices.ContainsFunc(paths, func(name string) bool {
			return files.IsWithin(shell.Resolve(directory, name), edit.Path)
		})

		// git leaves a file alone that it does not track yet, and a whole write may have made one.
		isNamed := slices.ContainsFunc(paths, func(name string) bool { return shell.Resolve(directory, name) == edit.Path })
		if isThrownAway && edit.Discarded == 0 && (isNamed || edit.Op != transcript.Write) {
			edit.Discarded = step.Time
		}
	}
}
