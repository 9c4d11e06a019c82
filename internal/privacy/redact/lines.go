package redact

import (
	"path"
	"strconv"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/base/words"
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
	var done, at int // text before done has gone to shown, or been left out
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
		done = at

		// Lines in a row share one mark, unless each has a label to keep.
		if label != "" || !followsMark {
			ending := line[len(strings.TrimRight(line, "\r\n")):]
			shown.WriteString(label + ExcludedMark + ending)
		}
		followsMark = label == ""
	}

	if done == 0 {
		return text, ""
	}
	return shown.String() + text[done:], withheld.String()
}

// withoutGutter drops the number that an agent's tool, or cat -n, puts before each line of a file.
func withoutGutter(line string) string {
	number := strings.TrimLeft(line, " ")
	rest := withoutLeadingDigits(number)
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
	const pathMember = `"path":{"text":"`
	if strings.HasPrefix(line, "{") && strings.Contains(line, pathMember) {
		_, rest, _ := strings.Cut(line, pathMember)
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
	isSecondName := f.section == inDiff && strings.HasPrefix(line, "+++ ")
	if !isSecondName {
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
	if !startsWithOneOf(line, "=->") {
		return false
	}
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
	isHeader := words.Has("index new old deleted similarity rename copy", word)
	isPlainHunk := strings.Trim(line, "0123456789,acd") == "" // as in 3c3, from a diff with no options
	isOfContextDiff := word == "!" || strings.HasPrefix(word, "***")

	return startsWithOneOf(line, `+- @\<>`) || isHeader || isPlainHunk || isOfContextDiff
}

// isNumbered knows the lines of a search, and those that it puts between its matches.
func isNumbered(line string) bool {
	number := strings.TrimPrefix(strings.TrimLeft(line, " \t*>"), "Line ")
	rest := withoutLeadingDigits(number)
	hasNumber := rest != number && startsWithOneOf(rest, ":-|#")
	return hasNumber || line == "--" || line == "..."
}

var setsVariable = lazy.Regexp(`^(?:export )?[A-Z][A-Z0-9_]*=`)

func isBlankOrComment(line string) bool {
	return line == "" || (line[0] == '#' && headingOf(line) == "")
}

// searchLabel returns the start of a line of grep's that names an excluded file, or "". A match is
// FILE:TEXT, perhaps after a revision, and a line of context is FILE-LINE-TEXT or FILE-TEXT.
func (f *lineFilter) searchLabel(line string) string {
	const longestLabel = 1000
	start := line[:min(len(line), longestLabel)]

	// A file that has been seen needs no guess at where its name ends.
	if f.lastFile != "" && strings.HasPrefix(line, f.lastFile+"-") {
		return f.lastFile + "-"
	}

	// The file's name is the first field, or the second if a revision stands before it.
	var from, colons int
	for i := 0; i < len(start) && colons < 2; i++ {
		switch start[i] {
		case '\t', '"', '\'', '(', '=':
			return "" // no path has these
		case ':', '-', 0:
		default:
			continue
		}

		file := start[from:i]
		goesOn := func() bool { return start[i] == '-' && !startsContext(start[i+1:]) }
		if mayBeFile(file) && !goesOn() && f.excludes(file) {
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

// mayBeFile tells a path from a word or a sentence.
func mayBeFile(text string) bool {
	if strings.HasPrefix(text, " ") || !strings.ContainsAny(text, "./_") {
		return false
	}
	return !strings.Contains(path.Base(text), " ")
}

// startsContext tells the text after "FILE-" from the rest of a name that has a hyphen.
func startsContext(text string) bool {
	number, _, hasHyphen := strings.Cut(text, "-")
	if _, err := strconv.Atoi(number); err == nil && hasHyphen {
		return true
	}

	firstWordEnd := strings.IndexAny(text, "=: ")
	return firstWordEnd >= 0 && !strings.ContainsAny(text[:firstWordEnd], "./")
}

// headingOf returns the file of a line that may have nothing else:
// FILE, FILE:, "## FILE", "File: FILE" or [FILE#TAG].
func headingOf(line string) string {
	for i := 0; i < len(line) && line[i] != '#'; i++ {
		if isOfCode(rune(line[i])) {
			return "" // most lines are told apart this way, which is quick
		}
	}

	line = strings.TrimPrefix(line, "File: ")
	file, _, _ := strings.Cut(strings.Trim(line, "#[]:└─ "), "#")
	if strings.ContainsFunc(file, isOfCode) || !mayBeFile(file) {
		return ""
	}
	return file
}

func isOfCode(r rune) bool {
	switch r {
	case '\t', '"', '\'', '(', ')', '{', '}', '=', ',', ';', '>':
		return true
	default:
		return false
	}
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
