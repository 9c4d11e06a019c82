package hook

import (
	"slices"
	"strings"

	"provenance/internal/git"
)

// commitOptions is what matters here of the command line of git commit.
type commitOptions struct {
	// known is false where the system does not show the command line.
	known         bool
	amend, reword bool
	cleanup       string
}

func readCommitOptions() commitOptions {
	commandLine, ok := git.ParentArguments()
	if !ok {
		return commitOptions{}
	}

	name, arguments := git.Subcommand(commandLine)
	if name != "commit" {
		return commitOptions{known: true}
	}
	return parseCommitOptions(arguments)
}

// The options whose value may be the next argument, and must not be read as an option.
const (
	shortWithValue = "mFcCtU"
	longWithValue  = "message file author date reedit-message reuse-message fixup squash trailer template " +
		"cleanup pathspec-from-file unified inter-hunk-context"
)

func parseCommitOptions(arguments []string) commitOptions {
	options := commitOptions{known: true}
	for i := 0; i < len(arguments); i++ {
		if arguments[i] == "--" || arguments[i] == "--end-of-options" {
			break
		}

		long, isLong := strings.CutPrefix(arguments[i], "--")
		if !isLong {
			if endsWantingValue(arguments[i]) {
				i++
			}
			continue
		}

		// Git takes any unambiguous start of an option's name, and has refused the ambiguous ones.
		name, value, hasValue := strings.Cut(long, "=")
		is := func(option string) bool { return strings.HasPrefix(option, name) }

		wantsNext := !hasValue && slices.ContainsFunc(strings.Fields(longWithValue), is)
		if wantsNext && i+1 < len(arguments) {
			i++
			value = arguments[i]
		}

		switch {
		case is("amend"):
			options.amend = true
		case is("no-amend"):
			options.amend = false
		case is("fixup"):
			// Older versions of git end the argument at the colon, in their own memory.
			options.reword = value == "reword" || strings.HasPrefix(value, "reword:")
		case is("cleanup"):
			options.cleanup = value
		}
	}
	return options
}

// endsWantingValue reports whether a cluster of short options, such as -am, takes the next argument.
func endsWantingValue(argument string) bool {
	if !strings.HasPrefix(argument, "-") {
		return false
	}

	// The first option that has a value takes the rest of the cluster. -S and -u never take the next argument.
	first := strings.IndexAny(argument, shortWithValue+"Su")
	isLast := first == len(argument)-1
	return isLast && strings.Contains(shortWithValue, argument[first:])
}
