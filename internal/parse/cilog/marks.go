package cilog

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"provenance/internal/base/lazy"
)

// A mark is a line that a tool prints about its own progress.
type mark struct {
	// The line starts with one of starts, after any indentation, or else has sign somewhere.
	// Either spares the pattern nearly every line.
	starts []string
	sign   string
	// parts, if there are any, are those of a report in which alone the mark counts.
	parts   []part
	pattern func() *regexp.Regexp
	act     action
}

// An action gets the mark's line without its indentation, and then the pattern's groups.
// It returns false if the line is still to be read as output.
type action func(r *plainReader, groups []string) bool

// A part is a stretch of a tool's report that changes what its lines mean, such as a list of skipped tests.
type part string

// prefixed returns the mark of a line that is one of the prefixes, and then what matches rest.
func prefixed(rest string, act action, prefixes ...string) mark {
	quoted := make([]string, len(prefixes))
	for i, prefix := range prefixes {
		quoted[i] = regexp.QuoteMeta(prefix)
	}
	return mark{starts: prefixes, pattern: lazy.Regexp(`^(?:` + strings.Join(quoted, "|") + `)` + rest), act: act}
}

// numbered returns the mark of a line that is a number, and then what matches rest.
func numbered(rest string, act action) mark {
	return mark{starts: strings.Split("0123456789", ""), pattern: lazy.Regexp(`^\d+` + rest), act: act}
}

// containing returns the mark of a line that has no fixed start. Only one with sign in it is matched.
func containing(sign, expression string, act action) mark {
	return mark{sign: sign, pattern: lazy.Regexp(`^` + expression), act: act}
}

// in makes a mark count only in some parts of a report.
func (m mark) in(parts ...part) mark {
	m.parts = parts
	return m
}

// A markIndex has every format's marks. Of those that fit a line, the first counts.
type markIndex struct {
	byFirstByte [256][]*mark
	unanchored  []*mark
}

var allMarks = sync.OnceValue(func() *markIndex {
	marks := slices.Concat(
		jobMarks(), nextestMarks(), gotestsumMarks(), goTestMarks(), cargoMarks(), bazelMarks(), ctestMarks(),
		googleTestMarks(), pytestMarks(), unittestMarks(), mypyMarks(), playwrightMarks(), exUnitMarks(),
		minitestMarks(), mochaMarks(), rspecMarks(), phpUnitMarks(), vitestMarks(), jestMarks(), bunMarks(),
		nodeMarks(), tapMarks(), mavenMarks(), antMarks(), gradleMarks(), dotnetMarks(), swiftMarks(),
	)

	var index markIndex
	for i := range marks {
		m := &marks[i]
		if len(m.starts) == 0 {
			index.unanchored = append(index.unanchored, m)
		}
		for _, start := range m.starts {
			if same := &index.byFirstByte[start[0]]; !slices.Contains(*same, m) {
				*same = append(*same, m)
			}
		}
	}
	return &index
})

// applyMark acts on a line that has no indentation, and reports whether a mark has used it up.
func (r *plainReader) applyMark(text string) bool {
	if text == "" {
		return false
	}

	index := allMarks()
	for _, marks := range [][]*mark{index.byFirstByte[text[0]], index.unanchored} {
		for _, m := range marks {
			if !m.mayFit(text, r.part) {
				continue
			}
			if groups := m.pattern().FindStringSubmatch(text); groups != nil {
				groups[0] = text
				return m.act(r, groups)
			}
		}
	}
	return false
}

func (m *mark) mayFit(text string, current part) bool {
	if len(m.parts) > 0 && !slices.Contains(m.parts, current) {
		return false
	}
	for _, start := range m.starts {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return len(m.starts) == 0 && strings.Contains(text, m.sign)
}
