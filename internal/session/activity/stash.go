package activity

import (
	"slices"

	"provenance/internal/base/words"
	"provenance/internal/parse/shell"
)

// stash follows "git stash". Agents put their work aside to see whether the tests failed before it.
type stash struct {
	isOpen bool
	// checks are the indexes of those that have run since it was opened.
	checks []int
}

// followStash marks the checks that ran between a stash and its pop. It is called once the call's check is recorded.
func (r *Recorder) followStash(commands []shell.Command) {
	own := len(r.Checks) - 1
	ranOutside := false

	for _, command := range commands {
		subcommand, args, _ := command.Git()
		action := "push"
		if len(args) > 0 && args[0] != "" && args[0][0] != '-' {
			action = args[0]
		}

		switch {
		case subcommand == "stash" && words.Has("push save", action):
			keepsWork := slices.Contains(args, "--keep-index") || slices.Contains(args, "-k")
			r.stash = stash{isOpen: !keepsWork}
		case subcommand == "stash" && words.Has("pop apply", action):
			for _, i := range r.stash.checks {
				r.Checks[i].Stashed = true
			}
			r.stash = stash{}
		case subcommand == "commit":
			r.stash = stash{} // what was put aside is other work
		case !r.rules.isCheck(command):
		case r.stash.isOpen && !ranOutside:
			r.stash.checks = append(r.stash.checks, own)
		default:
			ranOutside = true
			r.Checks[own].Stashed = false
		}
	}
}
