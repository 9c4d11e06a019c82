package activity

import (
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/parse/shell"
	"provenance/transcript"
)

// AnyFile stands for the files that xargs or find hand to a command.
const AnyFile = "**"

// streamEdits reads "sed -i" and "perl -pi". A script that is not understood still marks its files as changed.
func streamEdits(command shell.Command) []Edit {
	if !command.EditsInPlace() {
		return nil
	}

	var scripts, targets []string
	isPerl := command.Program() == "perl"
	isExtended := isPerl
	for i := 1; i < len(command.Args); i++ {
		arg := command.Args[i]
		isOptions := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		letters, _, _ := strings.Cut(arg, ".") // the suffix of a backup may follow
		isExtended = isExtended || arg == "--regexp-extended" || (isOptions && strings.ContainsAny(letters, "Er"))

		switch script, isScript := strings.CutPrefix(arg, "--expression="); {
		case isScript:
			scripts = append(scripts, script)
		case isOptions && strings.HasSuffix(arg, "e") && i+1 < len(command.Args):
			i++
			scripts = append(scripts, command.Args[i])
		case !strings.HasPrefix(arg, "-") && arg != "" && arg != ".bak": // the suffix that macOS wants after -i
			targets = append(targets, arg)
		}
	}
	if len(scripts) == 0 && len(targets) > 0 {
		scripts = targets[:1]
		targets = targets[1:]
	}
	if len(targets) == 0 || targets[0] == "{}" || strings.HasPrefix(targets[0], "$(") {
		targets = []string{AnyFile}
	}
	if command.HasLists {
		targets = strings.Fields(strings.Join(targets, " "))
	}

	changes := scriptEdits(strings.Join(scripts, "\n"), isExtended, isPerl)
	if len(changes) == 0 {
		changes = []Edit{{Edit: transcript.Edit{Op: transcript.Replace, Cut: true}}}
	}

	var edits []Edit
	for _, file := range targets {
		for _, change := range changes {
			change.Path = file
			edits = append(edits, change)
		}
	}
	return edits
}

const oneAddress = `(?:\d+|\$|/(?:\\.|[^/\\])*/)`

// address is the lines that a command of sed is for.
var address = lazy.Regexp(`^[\s;{}]*(?:` + oneAddress + `(?:,\+?` + oneAddress + `)?)?[\s{]*`)

// scriptEdits reads substitutions and insertions, up to the first command of another kind.
func scriptEdits(script string, isExtended, isPerl bool) []Edit {
	var edits []Edit
	for {
		script = script[len(address().FindString(script)):]
		if len(script) < 2 {
			return edits
		}

		switch script[0] {
		case 'd':
			script = script[1:]
		case 'a', 'i', 'c':
			text := strings.TrimLeft(strings.ReplaceAll(script[1:], "\\\n", "\n"), "\\ \n")
			return append(edits, written("", shell.Unescape(text)+"\n", true, true))
		case 's':
			pattern, rest := cutAtDelimiter(script[2:], script[1])
			replacement, rest := cutAtDelimiter(rest, script[1])
			script = strings.TrimLeft(rest, "gIimspx0123456789")

			edits = append(edits, Edit{Form: Pattern, Edit: transcript.Edit{
				Op: transcript.Replace, Old: goPattern(pattern, isExtended), New: goTemplate(replacement, isPerl),
				All: strings.Contains(rest[:len(rest)-len(script)], "g"),
			}})
		default:
			return edits
		}
	}
}

func cutAtDelimiter(text string, delimiter byte) (before, after string) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case delimiter:
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

// goPattern turns a pattern of sed into one of Go. In a basic one, a backslash gives ( ) { } + ? | their meaning.
func goPattern(pattern string, isExtended bool) string {
	const swapped = "(){}+?|"

	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		isEscaped := pattern[i] == '\\' && i+1 < len(pattern)
		if isEscaped {
			i++
		}

		char := pattern[i]
		if isEscaped && (char == '<' || char == '>') {
			char = 'b'
		}
		if !isExtended && strings.IndexByte(swapped, char) >= 0 {
			isEscaped = !isEscaped
		}

		if isEscaped {
			out.WriteByte('\\')
		}
		out.WriteByte(char)
	}
	return out.String()
}

// goTemplate turns a replacement of sed or perl into one for [regexp.Regexp.Expand].
func goTemplate(replacement string, isPerl bool) string {
	marks := sedMark()
	if isPerl {
		marks = perlMark()
	}

	return marks.ReplaceAllStringFunc(replacement, func(mark string) string {
		group := strings.Trim(mark, `\${}`)
		switch {
		case mark == "&" || mark == "$&":
			return "${0}"
		case mark == "$" || mark == `\$`:
			return "$$"
		case group != "" && '0' <= group[0] && group[0] <= '9':
			return "${" + group + "}"
		case group == "n" || group == "t":
			return shell.Unescape(mark)
		default:
			return mark[1:]
		}
	})
}

// These find what is not plain text in a replacement.
var (
	sedMark  = lazy.Regexp(`(?s)\\.|\$|&`)
	perlMark = lazy.Regexp(`(?s)\\.|\$(?:&|\d|\{\d\})?`)
)
