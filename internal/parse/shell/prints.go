package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"provenance/internal/base/lazy"
)

// Prints returns a command's output where the command line spells it out, as for echo or "cat <<EOF".
func (c Command) Prints() (text string, known bool) {
	switch c.Program() {
	case "cat":
		return c.Input, len(c.Operands()) == 0 && c.Input != ""
	case "tee":
		return c.Input, c.Input != ""
	case "echo":
		return echoed(c.Args[1:]), true
	case "printf":
		return formatted(c.Args[1:])
	default:
		return "", false
	}
}

func echoed(args []string) string {
	ending := "\n"
	hasEscapes := false
	for len(args) > 0 && slices.Contains([]string{"-n", "-e", "-ne", "-en"}, args[0]) {
		if strings.Contains(args[0], "n") {
			ending = ""
		}
		hasEscapes = hasEscapes || strings.Contains(args[0], "e")
		args = args[1:]
	}

	text := strings.Join(args, " ")
	if hasEscapes {
		text, _, _ = expand.Format(&expand.Config{}, text, nil) // without arguments it has no error
	}
	return text + ending
}

// formatted uses the format again for as long as there are arguments, as printf does.
func formatted(args []string) (string, bool) {
	if len(args) == 0 || wideField().MatchString(args[0]) {
		return "", false
	}

	var out strings.Builder
	format, rest := args[0], args[1:]
	for {
		text, used, err := expand.Format(&expand.Config{}, format, rest)
		if err != nil {
			return "", false
		}
		out.WriteString(text)

		rest = rest[used:]
		if used == 0 || len(rest) == 0 {
			return out.String(), true
		}
	}
}

// wideField finds padding that would turn a short format into a long text.
var wideField = lazy.Regexp(`%[-+ ]?\d{4}`)
