package activity

import (
	"path"
	"slices"
	"strings"

	"provenance/internal/base/files"
	"provenance/internal/base/words"
	"provenance/internal/parse/shell"
	"provenance/transcript"
)

// moves reads "mv" and "git mv". What is moved may be a directory.
func (r *Recorder) moves(command shell.Command, isGit bool, directory string) []Edit {
	if isGit && (slices.Contains(command.Args, "-n") || slices.Contains(command.Args, "--dry-run")) {
		return nil
	}

	sources, target := moveOperands(command.Args[1:])
	isNewName := slices.Contains(command.Args, "-T") || slices.Contains(command.Args, "--no-target-directory")

	var edits []Edit
	for _, source := range sources {
		to := target
		if !isNewName && (len(sources) > 1 || r.movesInto(source, target, directory)) {
			to = path.Join(target, path.Base(source))
		}
		edits = append(edits, Edit{Edit: transcript.Edit{Path: source, Op: transcript.Rename, To: to}})
	}
	return edits
}

// moveOperands splits the arguments of mv. A target that an option names as a directory ends in "/.".
func moveOperands(args []string) (sources []string, target string) {
	for i := 0; i < len(args); i++ {
		arg := strings.ReplaceAll(args[i], `\`, "/")
		switch into, isTarget := strings.CutPrefix(arg, "--target-directory="); {
		case isTarget:
			target = into + "/."
		case arg == "-t" && i+1 < len(args):
			i++
			target = args[i] + "/."
		case !strings.HasPrefix(arg, "-"):
			sources = append(sources, arg)
		}
	}

	if last := len(sources) - 1; target == "" && last >= 0 {
		return sources[:last], sources[last]
	}
	return sources, target
}

// movesInto reports whether the target of a move is a directory that exists, which only its name and
// the session's earlier steps can show.
func (r *Recorder) movesInto(source, target, directory string) bool {
	resolved := shell.Resolve(directory, target)
	wasMade := slices.ContainsFunc(r.directories, func(made string) bool { return files.IsWithin(resolved, made) })
	holdsSource := files.IsWithin(resolved, shell.Resolve(directory, source))

	// "mv old/ new/" is how a directory is usually renamed.
	hasSlash := strings.HasSuffix(target, "/") && !strings.HasSuffix(source, "/")
	losesExtension := path.Ext(source) != "" && path.Ext(target) == ""
	return wasMade || holdsSource || hasSlash || losesExtension ||
		words.Has(". ..", path.Base(target)) || strings.Contains(source, "*")
}

// followMkdir notes the directories that a command makes.
func (r *Recorder) followMkdir(command shell.Command, directory string) {
	if command.Program() == "mkdir" {
		for _, name := range command.Operands() {
			r.directories = append(r.directories, shell.Resolve(directory, name))
		}
	}
}
