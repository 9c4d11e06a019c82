package redact

import (
	"context"
	"strings"
)

// span is a part of a text, in bytes.
type span struct{ start, end int }

func (s span) movedBy(offset int) span { return span{s.start + offset, s.end + offset} }

// secret is where a rule found one.
type secret struct {
	span
	rule *rule
}

const (
	// reach is how far from its keyword a match may go. The lines that it touches are searched too,
	// as far as lineReach, and to the end of a word.
	reach     = 100
	lineReach = 400
	// longReach is for a rule whose matches span lines, as a private key does.
	longReach = 32 << 10
	// maxWindow bounds one search, in reaches, so that a cancelled context is soon noticed.
	maxWindow = 16
)

// search is one pass of the rules over one text. It looks only around each rule's keywords, which
// is what makes it fast.
type search struct {
	text, lower string
	secrets     []secret
	// windows has the part of text that each rule is yet to search.
	windows map[*rule]span
	// searched is where the last match of each anchored rule ended.
	searched map[*rule]int
	// wordEnd is the last answer of endOfWord.
	wordEnd int
	// filterRuns counts, by rule, the matches that its filters were asked about.
	filterRuns map[*rule]int
}

// find returns the secrets in text, in no order. They may overlap. It stops early once ctx has ended.
func (s *ruleSet) find(ctx context.Context, text string) []secret {
	lower := asciiLower(text)
	hits := s.keywords.FindAllOverlapping(lower)
	if len(hits) == 0 {
		return nil
	}

	search := search{
		text:       text,
		lower:      string(lower),
		windows:    map[*rule]span{},
		searched:   map[*rule]int{},
		filterRuns: map[*rule]int{},
	}
	for _, hit := range hits {
		if ctx.Err() != nil {
			return nil
		}
		for _, rule := range s.byKeyword[search.lower[hit.Start:hit.End]] {
			switch {
			case rule.scan != nil:
				search.scan(rule, span{hit.Start, hit.End})
			case rule.anchored:
				search.at(rule, hit.Start)
			default:
				search.around(rule, hit.Start)
			}
		}
	}

	for rule, window := range search.windows {
		if ctx.Err() == nil {
			search.within(rule, window)
		}
	}
	return search.secrets
}

// asciiLower leaves each byte where it is, which [strings.ToLower] does not.
func asciiLower(text string) []byte {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] = b - 'A' + 'a'
		}
	}
	return lower
}

func (s *search) scan(rule *rule, keyword span) {
	for _, found := range rule.scan(s.text, keyword, s.lower) {
		s.secrets = append(s.secrets, secret{found, rule})
	}
}

// at tries a rule whose matches start with a keyword.
func (s *search) at(rule *rule, keyword int) {
	if keyword < s.searched[rule] {
		return
	}

	// The regexp package is several times faster on a short text.
	end := s.endOfWord(keyword + lineReach)
	pattern := rule.pattern()
	isShort := end-keyword < 2*lineReach
	if isShort && !pattern.mayMatch(s.lower[keyword:end]) {
		return
	}

	if groups := pattern.FindStringSubmatchIndex(s.text[keyword:end]); groups != nil {
		s.judge(rule, keyword, groups)
		s.searched[rule] = keyword + rule.secretIn(groups).end
	}
}

// around widens the rule's window to take in a keyword, or else searches it and starts another.
func (s *search) around(rule *rule, keyword int) {
	next := s.near(keyword, longReach, longReach)
	widest := maxWindow * longReach
	if !rule.pattern().spansLines {
		next = s.linesAround(keyword)
		widest = maxWindow * lineReach
	}

	if window, isOpen := s.windows[rule]; isOpen {
		canWiden := window.end >= next.start && keyword-window.start < widest
		if canWiden {
			next = span{min(window.start, next.start), max(window.end, next.end)}
		} else if window != next {
			s.within(rule, window)
		}
	}
	s.windows[rule] = next
}

// near returns as much of the bytes before and after a place as the text has.
func (s *search) near(at, before, after int) span {
	return span{max(at-before, 0), min(at+after, len(s.text))}
}

// linesAround returns what is within reach of a keyword, widened to whole lines if they are short.
func (s *search) linesAround(keyword int) span {
	least := s.near(keyword, reach/4, reach)
	most := s.near(keyword, lineReach, lineReach)

	start := most.start + strings.LastIndexByte(s.text[most.start:least.start], '\n') + 1
	if newline := strings.IndexByte(s.text[least.end:most.end], '\n'); newline >= 0 {
		return span{start, least.end + newline + 1}
	}
	return span{start, s.endOfWord(most.end)}
}

// endOfWord returns a place soon after at where no secret is cut in two. Keywords come in order,
// so a long word is walked once.
func (s *search) endOfWord(at int) int {
	const ending = 2 // what a rule wants to see after a secret

	s.wordEnd = max(s.wordEnd, min(at, len(s.text)))
	for s.wordEnd < len(s.text) && !isOneOf(s.text[s.wordEnd], " \t\n\"',;<>") {
		s.wordEnd++
	}
	return min(s.wordEnd+ending, len(s.text))
}

// within tries a rule all over a window.
func (s *search) within(rule *rule, window span) {
	pattern := rule.pattern()
	if !pattern.mayMatch(s.lower[window.start:window.end]) {
		return
	}
	for _, groups := range pattern.FindAllStringSubmatchIndex(s.text[window.start:window.end], -1) {
		s.judge(rule, window.start, groups)
	}
}
