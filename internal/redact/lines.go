package redact

import (
	"path"
	"strconv"
	"strings"
)

// A search of a directory, or a diff of a commit, shows excluded files among others. Each line's
// file is told by what such programs print before it.

// section is a run of lines that a heading gave to an excluded file.
type section int

const (
	outside   section = iota
	inDiff            // lines start with +, - or a space
	atHunk            // the next line shows whether they do, or whether this is a diff of words
	underName         // lines are numbered, as under a heading of rg's, or set a variable
	whole             // any line, as under "==> FILE <==" of head's
)

// lineFilter goes through one output.
type lineFilter struct {
	*Redactor
	directory string
	section   section
	// lastFile is the last excluded file that stood before a line.
	lastFile string
	// margin is how many bytes stand before each line of a diff, as in "git log -p --graph".
	margin int
}

// withholdLines returns text without the lines that are an excluded file's, and those lines.
func (r *Redactor) withholdLines(directory, text string) (kept, hidden string) {
	filter := lineFilter{Redactor: r, directory: directory}
	var shown, withheld strings.Builder
	done, at := 0, 0
	followsMark := false

	for line := range strings.Lines(text) {
		start := at
		at += len(line)
		plain := withoutGutter(strings.TrimRight(withoutEscapes(line), "\r\n"))
		label, isExcluded := filter.labelOf(plain)
		if !isExcluded || strings.HasPrefix(plain[len(label):], ExcludedMark) {
			followsMark = false
			continue
		}

		withheld.WriteString(plain[len(label):] + "\n")
		shown.WriteString(text[done:start])
		if label != "" || !followsMark {
			shown.WriteString(label + ExcludedMark + line[len(strings.TrimRight(line, "\r\n")):])
		}
		followsMark = label == ""
		done = at
	}

	if done == 0 {
		return text, ""
	}
	return shown.String() + text[done:], withheld.String()
}

// withoutGutter drops the number that an agent's tool, or cat -n, puts before each line of a file.
func withoutGutter(line string) string {
	number := strings.TrimLeft(line, " ")
	rest := strings.TrimLeft(number, "0123456789")
	if rest == number {
		return line
	}

	for _, separator := range []string{"→", "\t"} {
		if text, found := strings.CutPrefix(rest, separator); found {
			return text
		}
	}
	return line
}

// labelOf reports whether a line is an excluded file's. label is the start that may be kept.
func (f *lineFilter) labelOf(line string) (label string, isExcluded bool) {
	inner := f.withoutMargin(line)
	if f.startsSection(inner) {
		return "", false
	}
	if f.continuesSection(inner) {
		return "", inner != ""
	}
	if f.section == underName && isBlankOrComment(inner) {
		return "", false // it says nothing of where the file ends
	}
	f.section = outside
	f.margin = 0

	if label = f.searchLabel(line); label != "" && strings.TrimSpace(line[len(label):]) != "" {
		return label, true
	}

	// This is rg --json.
	if _, rest, found := strings.Cut(line, `"path":{"text":"`); found && strings.HasPrefix(line, "{") {
		file, _, _ := strings.Cut(rest, `"`)
		return "", f.excludes(file)
	}

	if file := headingOf(line); file != "" && f.excludes(file) {
		f.section = underName
	}
	return "", false
}

// withoutMargin drops what stood before the heading of the diff that a line is in.
func (f *lineFilter) withoutMargin(line string) string {
	width := len(line) - len(strings.TrimLeft(line, " \t|>"))
	if strings.HasPrefix(line[width:], "diff --git ") {
		f.margin = width
	}
	return line[min(f.margin, width):]
}

// startsSection reads the headings that say which file comes next, whether or not it is excluded.
func (f *lineFilter) startsSection(line string) bool {
	next := inDiff
	var names []string

	switch {
	case strings.HasPrefix(line, "diff -"):
		names = strings.Fields(line)[2:]
	case strings.HasPrefix(line, "*** ") && strings.Contains(line, " File: "):
		names = []string{line[strings.Index(line, ": ")+2:]}
	case strings.HasPrefix(line, "+++ "):
		name, _, _ := strings.Cut(line[len("+++ "):], "\t")
		if name == "/dev/null" {
			return true // the file was deleted, and an earlier line has named it
		}
		names = []string{name}
	case strings.HasPrefix(line, "File: "):
		next = whole
		names = []string{line[len("File: "):]}
	case isBanner(line):
		next = whole
		names = []string{strings.Trim(line, "=<>-#*: ")}
		isRemovedLine := (f.section == inDiff || f.section == atHunk) && line[0] == '-'
		if isRemovedLine || !strings.ContainsAny(names[0], "./") {
			return false
		}
	default:
		return false
	}

	// A file that was renamed is excluded under either name.
	if !strings.HasPrefix(line, "+++ ") || f.section != inDiff {
		f.section = outside
	}
	for _, name := range names {
		name = strings.TrimPrefix(strings.TrimPrefix(strings.Trim(name, `"`), "a/"), "b/")
		if f.excludes(name) {
			f.section = next
		}
	}
	return true
}

// isBanner knows the line that head prints before a file, and those that loops print, such as "=== FILE ===".
func isBanner(line string) bool {
	start, rest, _ := strings.Cut(line, " ")
	name, end, _ := strings.Cut(rest, " ")
	isRule := len(start) >= 2 && strings.Trim(start, "=->") == ""
	return isRule && name != "" && strings.Trim(end, "=-<") == ""
}

func (f *lineFilter) continuesSection(line string) bool {
	switch f.section {
	case atHunk:
		f.section = whole
		if startsWithOneOf(line, "+- ") {
			f.section = inDiff
		}
		return true
	case inDiff:
		if strings.HasPrefix(line, "@@ -") {
			f.section = atHunk
		}
		return belongsToDiff(line)
	case underName:
		return isNumbered(line) || setsVariable().MatchString(line)
	default:
		return f.section == whole
	}
}

func belongsToDiff(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	isHeader := isAmong(" index new old deleted similarity rename copy ", word)
	isPlainHunk := strings.Trim(line, "0123456789,acd") == "" // as in 3c3, from a diff with no options
	isOfContextDiff := word == "!" || strings.HasPrefix(word, "***")

	return startsWithOneOf(line, `+- @\<>`) || isHeader || isPlainHunk || isOfContextDiff
}

// isNumbered knows the lines of a search, and those that it puts between its matches.
func isNumbered(line string) bool {
	number := strings.TrimPrefix(strings.TrimLeft(line, " \t*>"), "Line ")
	rest := strings.TrimLeft(number, digits)
	hasNumber := rest != number && startsWithOneOf(rest, ":-|#")
	return hasNumber || line == "--" || line == "..."
}

var setsVariable = lazyRegexp(`^(?:export )?[A-Z][A-Z0-9_]*=`)

func isBlankOrComment(line string) bool {
	return line == "" || (line[0] == '#' && headingOf(line) == "")
}

// searchLabel returns the start of a line of grep's that names an excluded file, or "". A match is
// FILE:TEXT, perhaps after a revision, and a line of context is FILE-LINE-TEXT or FILE-TEXT.
func (f *lineFilter) searchLabel(line string) string {
	const longestLabel = 1000
	start := line[:min(len(line), longestLabel)]

	if f.lastFile != "" && strings.HasPrefix(line, f.lastFile+"-") {
		return f.lastFile + "-"
	}

	from, colons := 0, 0
	for i := 0; i < len(start) && colons < 2 && strings.IndexByte("\t\"'(=", start[i]) < 0; i++ {
		if start[i] != ':' && start[i] != '-' && start[i] != 0 {
			continue
		}

		file := start[from:i]
		isFile := strings.ContainsAny(file, "./_") && !strings.Contains(path.Base(file), " ") && !strings.HasPrefix(file, " ")
		if isFile && (start[i] != '-' || startsContext(start[i+1:])) && f.excludes(file) {
			f.lastFile = line[:i]
			return line[:i+1]
		}
		if start[i] == ':' {
			from = i + 1
			colons++
		}
	}
	return ""
}

// startsContext tells the text after "FILE-" from the rest of a name that has a hyphen.
func startsContext(text string) bool {
	number, _, hasHyphen := strings.Cut(text, "-")
	if _, err := strconv.Atoi(number); err == nil && hasHyphen {
		return true
	}
	return strings.ContainsAny(text, "=: ") && !strings.ContainsAny(text[:strings.IndexAny(text, "=: ")], "./")
}

// headingOf returns the file of a line that may have nothing else: FILE, FILE:, "## FILE" or [FILE#TAG].
func headingOf(line string) string {
	file, _, _ := strings.Cut(strings.Trim(line, "#[]:└─ "), "#")
	if !strings.ContainsAny(file, "./_") || strings.Contains(path.Base(file), " ") || strings.ContainsAny(file, "\t\"'(){}=,;>") {
		return ""
	}
	return file
}

func (f *lineFilter) excludes(file string) bool {
	const longestPath = 1000
	if len(file) > longestPath || strings.ContainsAny(file, "*?[") {
		return false
	}
	if !path.IsAbs(file) {
		file = f.directory + "/" + file
	}
	return f.Excludes(file)
}
