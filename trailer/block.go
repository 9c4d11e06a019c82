package trailer

import (
	"slices"
	"strings"
)

// finalBlock returns the bounds of the lines that git reads as trailers, if there are any.
func (c Comments) finalBlock(lines []string) (start, end int, ok bool) {
	end = endOf(lines, func(line string) bool { return !isBlank(line) && !c.isComment(line) })
	start = endOf(lines[:end], isBlank)

	// The first paragraph is never trailers.
	hasSubject := slices.ContainsFunc(lines[:start], c.survives)
	return start, end, hasSubject && c.isBlock(lines[start:end])
}

// isBlock applies git's rule: a paragraph is trailers if all its lines are, or if a quarter of
// them are and git wrote one of those.
func (c Comments) isBlock(paragraph []string) bool {
	var trailers, prose int
	var hasLineByGit, inTrailer bool

	for _, line := range paragraph {
		isIndented := strings.ContainsAny(line[:1], space)

		switch {
		case c.isComment(line):
			inTrailer = inTrailer && c.Stripped
		case isByGit(line) || isTrailer(line):
			trailers++
			inTrailer = true
			hasLineByGit = hasLineByGit || isByGit(line)
		case inTrailer && isIndented:
			// The trailer above goes on.
		default:
			prose++
			inTrailer = false
		}
	}

	isQuarter := trailers*3 >= prose
	return trailers > 0 && (prose == 0 || (hasLineByGit && isQuarter))
}

// isByGit is true of the lines that "commit -s" and "cherry-pick -x" write.
func isByGit(line string) bool {
	signer, isSignOff := strings.CutPrefix(line, signOff)
	return (isSignOff && !isBlank(signer)) || strings.HasPrefix(line, "(cherry picked from commit ")
}

// isTrailer reports whether line has the form "Key: value".
func isTrailer(line string) bool {
	key, value, hasColon := strings.Cut(line, ":")
	key = strings.TrimRight(key, " \t")
	isKey := key != "" && consistsOf(key, alphanumerics+"-")

	// Old versions of git take a URL for a trailer and new ones do not. Prose is safe under both.
	isURL := strings.HasPrefix(value, "//")
	return hasColon && isKey && !isURL
}
