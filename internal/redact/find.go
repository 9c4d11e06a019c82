package redact

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

type span struct{ start, end int }

type secret struct {
	span
	rule *rule
}

// reach is how far from its keyword a match may go. The lines that it touches are searched whole.
const reach = 100

// find returns the secrets in text, in no order. They may overlap.
func (s *ruleSet) find(text string) []secret {
	var secrets []secret
	for rule, windows := range s.windows(text) {
		pattern := rule.pattern()
		if pattern.spansLines {
			windows = []span{{0, len(text)}}
		}
		for _, window := range windows {
			part := text[window.start:window.end]
			for _, groups := range pattern.FindAllStringSubmatchIndex(part, -1) {
				if found := rule.secretIn(groups); !rule.isHarmless(part, span{groups[0], groups[1]}, found) {
					secrets = append(secrets, secret{span{window.start + found.start, window.start + found.end}, rule})
				}
			}
		}
	}
	return secrets
}

// windows returns the parts of text that lie around each rule's keywords. Searching only these
// is what makes redaction fast.
func (s *ruleSet) windows(text string) map[*rule][]span {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' { // strings.ToLower could change the offsets
			lower[i] = b - 'A' + 'a'
		}
	}
	windows := map[*rule][]span{}
	var window span
	for _, hit := range s.keywords.FindAllOverlapping(lower) {
		// Hits come in order, so a long line is not walked again for each.
		if from := max(hit.Start-reach/4, 0); from > window.start {
			if newline := strings.LastIndexByte(text[max(window.start, from-maxLookBack):from], '\n'); newline >= 0 {
				window.start = max(window.start, from-maxLookBack) + newline + 1
			}
		}
		if to := min(hit.Start+reach, len(text)); to > window.end {
			window.end = len(text)
			if newline := strings.IndexByte(text[to:], '\n'); newline >= 0 {
				window.end = to + newline + 1
			}
		}
		for _, rule := range s.byKeyword[string(lower[hit.Start:hit.End])] {
			if known := windows[rule]; len(known) > 0 && known[len(known)-1].end >= window.start {
				known[len(known)-1].end = window.end
			} else {
				windows[rule] = append(known, window)
			}
		}
	}
	return windows
}

// maxLookBack bounds the search for the start of a line. Beyond it, a window starts at an earlier line.
const maxLookBack = 1024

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

func (r *rule) isHarmless(text string, match, found span) bool {
	if strings.HasPrefix(text[found.start:], markPrefix) {
		return true // text from a snapshot is redacted a second time
	}
	if label := text[:found.start]; strings.HasSuffix(label, " h1:") || strings.HasSuffix(label, "@sha256:") {
		return true // the checksum of a module or an image with "auth" or "api" in its name
	}
	if len(r.harmless) == 0 {
		return false
	}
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

// lazily compiles a pattern on first use, since most rules' keywords never occur.
func lazily(pattern string) func() compiled {
	return sync.OnceValue(func() compiled {
		tree, err := syntax.Parse(pattern, syntax.Perl)
		return compiled{regexp.MustCompile(pattern), err != nil || spansLines(tree, false)}
	})
}

// spansLines reports whether a newline can be matched inside a repetition that goes beyond reach.
func spansLines(node *syntax.Regexp, repeated bool) bool {
	switch node.Op {
	case syntax.OpAnyChar:
		return repeated
	case syntax.OpLiteral:
		return repeated && slices.Contains(node.Rune, '\n')
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(node.Rune, 2) {
			if bounds[0] <= '\n' && '\n' <= bounds[1] {
				return repeated
			}
		}
		return false
	default:
		repeated = repeated || node.Op == syntax.OpStar || node.Op == syntax.OpPlus ||
			node.Op == syntax.OpRepeat && (node.Max < 0 || node.Max > reach || node.Sub[0].Op == syntax.OpConcat)
		return slices.ContainsFunc(node.Sub, func(sub *syntax.Regexp) bool { return spansLines(sub, repeated) })
	}
}
