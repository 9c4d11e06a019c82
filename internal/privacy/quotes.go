package privacy

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"provenance/internal/privacy/redact"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

// A result quotes pieces of events: a check's summary, an edit, a line that a search found. A piece
// no longer shows where it came from, so it is compared with the step or the file that it names.

// fileFields name the file that a struct tells of. One that was renamed is excluded under either name.
var fileFields = []string{"File", "Path", "From"}

// notQuoted are the fields that never hold a file's text or a call's output. A field that is not
// listed is taken to.
var notQuoted = []string{
	"ID", "SessionID", "RootID", "ChildID", "Agent", "Model", "Name", "SHA", "Subject", "Author",
	"File", "Path", "From", "To", "Test", "Prompt", "Question", "Request", "Reasons", "Suspects",
}

// withhold takes out of one struct what it quotes of an excluded file or of a withheld step.
func (g *Gate) withhold(found any) (replacement any, done bool) {
	if _, isEvent := found.(transcript.Event); isEvent {
		return found, true
	}
	value := reflect.ValueOf(found)

	isExcluded := func(name string) bool {
		file := stringField(value, name)
		return file != "" && g.redactor.Excludes(file)
	}
	if slices.ContainsFunc(fileFields, isExcluded) {
		value = withQuotes(value, func(string) string { return redact.ExcludedMark })
	}

	if seq := field(value, "Seq"); seq.CanInt() {
		if event, isWithheld := g.redactor.Withheld(stringField(value, "SessionID"), seq.Int()); isWithheld {
			compared := newComparison(event, g.redactor.Withhold(event))
			value = withQuotes(value, compared.withhold)
		}
	}
	return value.Interface(), false
}

// withQuotes returns a copy of a struct in which rewrite has been applied to each text that may be
// a quotation. Sessions and links inside it speak for themselves.
func withQuotes(holder reflect.Value, rewrite func(string) string) reflect.Value {
	quotes := rewriter{
		text: rewrite,
		skips: func(field reflect.StructField) bool {
			isConstant := field.Type.Kind() == reflect.String && field.Type != reflect.TypeFor[string]()
			return isConstant || slices.Contains(notQuoted, field.Name)
		},
		whole: func(found any) (any, bool) {
			switch found.(type) {
			case resolver.Link, resolver.Request, resolver.Prompt, sessionstore.Session:
				return found, true
			default:
				return found, false
			}
		},
	}
	return quotes.copy(holder)
}

// comparison holds an event's text before and after it was withheld.
type comparison struct {
	original, shown transcript.Event
	// originalText and shownText have single spaces between their words.
	originalText, shownText string
	// hiddenWords are those that only the original has.
	hiddenWords map[string]bool
}

func newComparison(original, shown transcript.Event) comparison {
	c := comparison{
		original:     original,
		shown:        shown,
		originalText: textOf(original),
		shownText:    textOf(shown),
		hiddenWords:  map[string]bool{},
	}

	for word := range strings.FieldsSeq(c.originalText) {
		c.hiddenWords[word] = true
	}
	for word := range strings.FieldsSeq(c.shownText) {
		delete(c.hiddenWords, word)
	}
	return c
}

// textOf returns the words of all of an event's strings.
func textOf(event transcript.Event) string {
	var words []string
	collect := func(text string) string {
		words = append(words, wordsIn(text)...)
		return text
	}

	rewritten(rewriter{text: collect}, event)
	return strings.Join(words, " ")
}

func wordsIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// withhold returns text, unless a line of it is from what was withheld.
func (c comparison) withhold(text string) string {
	if text == c.original.Command {
		return c.shown.Command
	}

	for line := range strings.Lines(text) {
		if c.isHidden(wordsIn(line)) {
			return redact.ExcludedMark
		}
	}
	return text
}

// isHidden is true for a piece of the original alone, and for a line that is mostly made from hidden words.
func (c comparison) isHidden(words []string) bool {
	if piece := strings.Join(words, " "); strings.Contains(c.originalText, piece) {
		return !strings.Contains(c.shownText, piece)
	}

	hidden := 0
	for _, word := range words {
		if c.hiddenWords[word] {
			hidden++
		}
	}
	return 2*hidden >= len(words)
}
