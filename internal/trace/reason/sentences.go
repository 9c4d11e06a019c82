package reason

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"provenance/internal/base/lazy"
	"provenance/internal/session/activity"
)

// sentence is a sentence of prose, an item of a list, or a line of output.
type sentence struct {
	text string
	// terms are those of the code that it has, each once.
	terms []string
	// length counts its words as a reader would.
	length int
	// givesCause is true if it has a word such as "because" or "otherwise".
	givesCause bool
	// isFiller is true if it only announces or reports a step.
	isFiller bool
	// followsOn is true if it comes right after the sentence before, in the same paragraph.
	followsOn bool
}

var (
	lineMarker = lazy.Regexp(`^(?:[-*+>|]|#+|\d+[.)]|\[[ x]\]|"?body"?:)\s+`)

	causeWord = lazy.Regexp(`(?i)\b(?:because|since|so that|so (?:it|we|the|they)|otherwise|instead|rather than|to (?:avoid|prevent|ensure|keep|allow)|` +
		`avoids|prevents|ensures|(?:issue|problem|bug|reason|cause) (?:is|was)|root cause|causes|causing|means|would|fails?|failing|breaks?|` +
		`must|should|needs? to be|no longer|doesn't|does not|can't|cannot|never|missing|wrong|incorrect\w*|unnecessary|redundant|unused)\b`)
	// musing is a model talking to itself of what it will do, where "should" and "would" give no cause.
	musing      = lazy.Regexp(`(?i)\bI(?:['’]m| am)? (?:should|might|think I|wonder\w*|guess|consider\w*|can['’]t forget|want to|would)\b`)
	fillerStart = lazy.Regexp(`(?i)^\W*(?:now|next)\b|^\W*(?:(?:now|next|first|then|finally|also|ok(?:ay)?|good|great|perfect|done|right)\b[,.!:]?\s*)*` +
		`(?:$|let me|let's|i'll|i will|i'm (?:going|now|updating|adding|checking|running)|i (?:also |still |just )?need to|` +
		`(?:update|add|fix|run|check|create|remove|do)\b.*:$|here's|here is|all (?:\w+ )*pass|the user (?:wants|is asking|asked))`)
)

func (t terms) sentencesOf(p activity.Passage) (sentences []sentence) {
	const longestMessage = 400

	isProse := p.Source != activity.Failure
	isInCode := false

	for _, line := range linesOf(p.Text, isProse) {
		if strings.HasPrefix(line, "```") {
			isInCode = !isInCode
			continue
		}
		// A prompt may quote a log in a block. A very long line of output is data, and no message.
		isNoise := (isProse && isCodeOrHeading(line)) || (!isProse && len(line) > longestMessage)
		if line == "" || isNoise || (isInCode && p.Source != activity.Asked) {
			continue
		}

		line = line[len(lineMarker().FindString(line)):]
		for followsOn := false; line != ""; followsOn = true {
			end := len(line)
			if isProse {
				end = endOfSentence(line)
			}
			sentences = append(sentences, t.newSentence(line[:end], followsOn || !isProse))
			line = strings.TrimSpace(line[end:])
		}
	}
	return sentences
}

// endOfSentence returns the length of a line's first sentence. "e.g. this" and "v1. 2" do not end one.
func endOfSentence(line string) int {
	for i := 1; i+2 < len(line); i++ {
		isStop := (line[i] == '.' || line[i] == '!' || line[i] == '?') && line[i+1] == ' '
		if next := rune(line[i+2]); isStop && !unicode.IsUpper(rune(line[i-1])) && (unicode.IsUpper(next) || next == '`' || next == '*') {
			return i + 1
		}
	}
	return len(line)
}

// A review that was fetched as JSON has its line breaks escaped.
var escapedBreaks = strings.NewReplacer(`\r\n`, "\n", `\n`, "\n")

// linesOf trims each line. In prose, it joins those that a writer broke in the middle of a sentence.
func linesOf(text string, isProse bool) (lines []string) {
	isOpen := false
	for line := range strings.Lines(escapedBreaks.Replace(text)) {
		line = strings.TrimSpace(line)
		if first, _ := utf8.DecodeRuneInString(line); isProse && isOpen && (unicode.IsLower(first) || first == '(') {
			lines[len(lines)-1] += " " + line
		} else {
			lines = append(lines, line)
		}

		last, _ := utf8.DecodeLastRuneInString(line)
		isOpen = (unicode.IsLetter(last) || last == ',') && !strings.HasPrefix(line, "```")
	}
	return lines
}

// isCodeOrHeading is true of a line that names things, and says nothing of them.
func isCodeOrHeading(line string) bool {
	isTitle := strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**") && strings.Count(line, "**") == 2
	startsSo := strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
	endsSo := strings.HasSuffix(line, "{") || strings.HasSuffix(line, ";")
	return isTitle || startsSo || endsSo || (strings.Contains(line, " := ") && !strings.Contains(line, "`"))
}

func (t terms) newSentence(text string, followsOn bool) sentence {
	s := sentence{text: text, followsOn: followsOn}
	for range strings.FieldsSeq(text) {
		s.length++
	}
	eachTerm(text, func(term string, _ bool) {
		if t[term] > 0 && !slices.Contains(s.terms, term) {
			s.terms = append(s.terms, term)
		}
	})
	return s
}

// judged reads the wording of a sentence, which takes too long to do for those that have nothing of the code.
func (s sentence) judged() sentence {
	isMusing := musing().MatchString(s.text)
	s.givesCause = causeWord().MatchString(s.text) && (!isMusing || strings.Contains(s.text, "because"))
	s.isFiller = !s.givesCause && (isMusing || fillerStart().MatchString(s.text))
	return s
}

// dropStart leaves out the first sentences of a request, which a report shows anyway.
func (c *candidate) dropStart() {
	for size := 0; len(c.sentences) > 1 && size+len(c.sentences[0].text) <= shownPrompt; c.sentences = c.sentences[1:] {
		size += len(c.sentences[0].text)
	}
}

// quotedWords bounds a quote.
const quotedWords = 48

// quoted returns a sentence with those beside it that go on about the same code, or give its cause.
func (c *candidate) quoted(at int, t terms) string {
	first, last, length := at, at, c.sentences[at].length
	takes := func(i, joint int) bool {
		if i < 0 || i >= len(c.sentences) || !c.sentences[joint].followsOn || length+c.sentences[i].length > quotedWords {
			return false
		}

		s := c.sentences[i].judged()
		return !s.isFiller && (s.givesCause || t.shared(s) > leastScore) && (c.Source != activity.Failure || last-first < 1)
	}
	for takes(last+1, last+1) {
		last++
		length += c.sentences[last].length
	}
	for takes(first-1, first) {
		first--
		length += c.sentences[first].length
	}

	separator := " "
	if c.Source == activity.Failure {
		separator = " … "
	}
	var texts []string
	for _, s := range c.sentences[first : last+1] {
		texts = append(texts, s.text)
	}
	return shortened(strings.Join(texts, separator))
}

// shortened cuts between words, since half a secret would not be redacted.
func shortened(text string) string {
	const mostBytes = 10 * quotedWords

	words := strings.Fields(text)
	size := 0
	for i, word := range words {
		if size += len(word) + 1; i == quotedWords || size > mostBytes {
			return strings.Join(append(words[:i], "…"), " ")
		}
	}
	return strings.Join(words, " ")
}
