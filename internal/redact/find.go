package redact

import (
	"context"
	"slices"
	"strings"
)

type span struct{ start, end int }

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
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' { // strings.ToLower could change the offsets
			lower[i] = b - 'A' + 'a'
		}
	}
	hits := s.keywords.FindAllOverlapping(lower)
	if len(hits) == 0 {
		return nil
	}

	search := search{
		text: text, lower: string(lower), windows: map[*rule]span{}, searched: map[*rule]int{},
		filterRuns: map[*rule]int{},
	}
	for _, hit := range hits {
		if ctx.Err() != nil {
			return nil
		}
		for _, rule := range s.byKeyword[search.lower[hit.Start:hit.End]] {
			if rule.anchored {
				search.at(rule, hit.Start)
			} else {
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

// at tries a rule whose matches start with a keyword.
func (s *search) at(rule *rule, keyword int) {
	if keyword < s.searched[rule] {
		return
	}

	// The regexp package is several times faster on a short text.
	end := s.endOfWord(keyword + lineReach)
	pattern := rule.pattern()
	if end-keyword < 2*lineReach && !pattern.mayMatch(s.lower[keyword:end]) {
		return
	}
	if groups := pattern.FindStringSubmatchIndex(s.text[keyword:end]); groups != nil {
		s.judge(rule, keyword, groups)
		s.searched[rule] = keyword + rule.secretIn(groups).end
	}
}

// around widens the rule's window to take in a keyword, or else searches it and starts another.
func (s *search) around(rule *rule, keyword int) {
	next, width := span{max(keyword-longReach, 0), min(keyword+longReach, len(s.text))}, longReach
	if !rule.pattern().spansLines {
		next, width = s.linesAround(keyword), lineReach
	}

	window, isOpen := s.windows[rule]
	if isOpen && window.end >= next.start && keyword-window.start < maxWindow*width {
		next = span{min(window.start, next.start), max(window.end, next.end)}
	} else if isOpen && window != next {
		s.within(rule, window)
	}
	s.windows[rule] = next
}

func (s *search) linesAround(keyword int) span {
	from, to := max(keyword-reach/4, 0), min(keyword+reach, len(s.text))
	start, end := max(keyword-lineReach, 0), min(keyword+lineReach, len(s.text))

	start += strings.LastIndexByte(s.text[start:from], '\n') + 1
	if newline := strings.IndexByte(s.text[to:end], '\n'); newline >= 0 {
		return span{start, to + newline + 1}
	}
	return span{start, s.endOfWord(end)}
}

// endOfWord returns a place soon after at where no secret is cut in two. Keywords come in order,
// so a long word is walked once.
func (s *search) endOfWord(at int) int {
	const ending = 2 // what a rule wants to see after a secret

	s.wordEnd = max(s.wordEnd, min(at, len(s.text)))
	for s.wordEnd < len(s.text) && strings.IndexByte(" \t\n\"',;<>", s.text[s.wordEnd]) < 0 {
		s.wordEnd++
	}
	return min(s.wordEnd+ending, len(s.text))
}

func (s *search) within(rule *rule, window span) {
	pattern := rule.pattern()
	if !pattern.mayMatch(s.lower[window.start:window.end]) {
		return
	}
	for _, groups := range pattern.FindAllStringSubmatchIndex(s.text[window.start:window.end], -1) {
		s.judge(rule, window.start, groups)
	}
}

// judge keeps a match, whose groups count from offset, unless it is harmless.
func (s *search) judge(rule *rule, offset int, groups []int) {
	found := rule.secretIn(groups)
	found = span{offset + found.start, offset + found.end}
	if !s.isHarmless(rule, span{offset + groups[0], offset + groups[1]}, found) {
		s.secrets = append(s.secrets, secret{found, rule})
	}
}

func (r *rule) secretIn(groups []int) span {
	for group := max(r.secretGroup, 1); 2*group < len(groups); group++ {
		if found := (span{groups[2*group], groups[2*group+1]}); found.start < found.end {
			return found
		}
	}
	return span{groups[0], groups[1]}
}

// filterContext is how much text around a match a filter sees.
const filterContext = 512

func (s *search) isHarmless(r *rule, match, found span) bool {
	text := s.text
	if strings.HasPrefix(text[found.start:], markPrefix) {
		return true // text from a snapshot is redacted a second time
	}
	if label := text[:found.start]; strings.HasSuffix(label, " h1:") || strings.HasSuffix(label, "@sha256:") {
		return true // the checksum of a module or an image with "auth" or "api" in its name
	}
	if r.isOrdinary != nil {
		return r.isOrdinary(nameAt(text, match.start), text[found.start:found.end])
	}

	// Filters are slow. In a text with this many matches, the rest are taken for secrets.
	if len(r.harmless) == 0 || s.filterRuns[r] > 200+len(text)/4096 {
		return false
	}
	s.filterRuns[r]++

	from := max(match.start-filterContext, 0)
	around := text[from:min(match.end+filterContext, len(text))]
	start, end := match.start-from, match.end-from
	lineStart := strings.LastIndexByte(around[:start], '\n') + 1
	restOfLine, _, _ := strings.Cut(around[end:], "\n")
	finding := map[string]any{
		"secret": text[found.start:found.end], "match": strings.Trim(around[start:end], "\n"),
		"line": around[lineStart : end+len(restOfLine)], "fragment_raw": around,
		"match_start_idx": start, "match_end_idx": end,
		"match_line_start_idx": lineStart, "match_line_end_idx": end + len(restOfLine),
	}
	return slices.ContainsFunc(r.harmless, func(harmless filter) bool { return harmless(finding) })
}

// nameAt returns the name, as of a variable, that a place in text lies in.
func nameAt(text string, at int) string {
	const longest = 50
	isPart := func(i int) bool { return classOf(text[i]) != other || strings.IndexByte("_.-", text[i]) >= 0 }

	start, end := at, at
	for start > 0 && at-start < longest && isPart(start-1) {
		start--
	}
	for end < len(text) && end-at < longest && isPart(end) {
		end++
	}
	return text[start:end]
}
