package redact

import (
	"slices"
	"strings"
)

// judge keeps a match, whose groups count from offset, unless it is harmless.
func (s *search) judge(rule *rule, offset int, groups []int) {
	match := span{groups[0], groups[1]}.movedBy(offset)
	found := rule.secretIn(groups).movedBy(offset)

	if !s.isHarmless(rule, match, found) {
		s.secrets = append(s.secrets, secret{found, rule})
	}
}

// secretIn returns the part of a match that is the secret.
func (r *rule) secretIn(groups []int) span {
	for group := max(r.secretGroup, 1); 2*group < len(groups); group++ {
		found := span{groups[2*group], groups[2*group+1]}
		if found.start < found.end {
			return found
		}
	}
	return span{groups[0], groups[1]}
}

func (s *search) isHarmless(rule *rule, match, found span) bool {
	if strings.HasPrefix(s.text[found.start:], markPrefix) || strings.HasSuffix(s.text[:found.start], markPrefix) {
		return true // text from a snapshot is redacted a second time
	}
	if label := s.text[:found.start]; strings.HasSuffix(label, " h1:") || strings.HasSuffix(label, "@sha256:") {
		return true // the checksum of a module or an image with "auth" or "api" in its name
	}
	if rule.isOrdinary != nil {
		return rule.isOrdinary(nameAt(s.text, match.start), s.text[found.start:found.end])
	}

	// Filters are slow. In a text with very many matches, the rest are taken for secrets.
	const freeRuns, bytesPerRun = 200, 4096
	if len(rule.harmless) == 0 || s.filterRuns[rule] > freeRuns+len(s.text)/bytesPerRun {
		return false
	}
	s.filterRuns[rule]++

	finding := findingOf(s.text, match, found)
	return slices.ContainsFunc(rule.harmless, func(harmless filter) bool { return harmless(finding) })
}

// findingOf describes a match in the terms that the filters of betterleaks use.
func findingOf(text string, match, found span) map[string]any {
	const margin = 512 // how much of the text around a match a filter sees

	from := max(match.start-margin, 0)
	around := text[from:min(match.end+margin, len(text))]
	match = match.movedBy(-from)

	lineStart := strings.LastIndexByte(around[:match.start], '\n') + 1
	restOfLine, _, _ := strings.Cut(around[match.end:], "\n")
	lineEnd := match.end + len(restOfLine)

	return map[string]any{
		"secret":               text[found.start:found.end],
		"match":                strings.Trim(around[match.start:match.end], "\n"),
		"line":                 around[lineStart:lineEnd],
		"fragment_raw":         around,
		"match_start_idx":      match.start,
		"match_end_idx":        match.end,
		"match_line_start_idx": lineStart,
		"match_line_end_idx":   lineEnd,
	}
}

// nameAt returns the name, as of a variable, that a place in text lies in.
func nameAt(text string, at int) string {
	const longest = 50
	isPart := func(i int) bool { return classOf(text[i]) != other || isOneOf(text[i], "_.-") }

	start := at
	for start > 0 && at-start < longest && isPart(start-1) {
		start--
	}

	end := at
	for end < len(text) && end-at < longest && isPart(end) {
		end++
	}
	return text[start:end]
}
