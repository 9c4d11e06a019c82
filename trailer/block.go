package trailer

import (
	"slices"
	"strings"
)

// finalBlock returns the bounds of the lines that git reads as trailers, if there are any.
func (c Comments) finalBlock(lines []string) (start, end int, ok bool) {
	end = endOf(lines, func(line string) bool { return !isBlank(line) && !c.isComment(line) })
	start = endOf(lines[:end], isBlank)
	hasSubject := slices.ContainsFunc(lines[:start], c.survives)
	return start, end, hasSubject && c.isBlock(lines[start:end])
}

// isBlock applies git's rule: a paragraph is trailers if all its lines are, or if a quarter of
// them are and git wrote one of those.
func (c Comments) isBlock(paragraph []string) bool {
	var trailers, prose int
	var byGit, inTrailer bool
	for _, line := range paragraph {
		switch {
		case c.isComment(line):
			inTrailer = inTrailer && c.Stripped
		case strings.HasPrefix(line, signOff) && !isBlank(line[len(signOff):]), strings.HasPrefix(line, "(cherry picked from commit "):
			trailers, byGit, inTrailer = trailers+1, true, true
		case isTrailer(line):
			trailers, inTrailer = trailers+1, true
		case inTrailer && strings.ContainsAny(line[:1], space):
			// The trailer above goes on.
		default:
			prose, inTrailer = prose+1, false
		}
	}
	return trailers > 0 && (prose == 0 || byGit && trailers*3 >= prose)
}

func isTrailer(line string) bool {
	key, value, found := strings.Cut(line, ":")
	key = strings.TrimRight(key, " \t")
	// Old versions of git take a URL for a trailer and new ones do not. Prose is safe under both.
	return found && key != "" && !strings.HasPrefix(value, "//") && !strings.ContainsFunc(key, func(r rune) bool {
		return r != '-' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}
