package trailer

import (
	"slices"
	"strings"
)

// Add returns message with a trailer for each session that lacks one, placed where git reads it
// as a trailer. It only inserts: every byte of message is kept. A message without [Text] is
// returned as it is, so that git still refuses it.
func Add(message []byte, sessions []Session, comments Comments) []byte {
	missing := lacking(message, sessions, comments)
	if len(missing) == 0 || Text(message, comments) == "" {
		return message
	}

	// The new lines join the trailers that are there, or else start a paragraph after the text.
	lines, rest := comments.split(message)
	_, end, hasTrailers := comments.finalBlock(lines)
	if !hasTrailers {
		end = endOf(lines, comments.survives)
	}

	newline := "\n"
	if strings.HasSuffix(lines[0], "\r\n") {
		newline = "\r\n"
	}

	var added []string
	if !strings.HasSuffix(lines[end-1], "\n") {
		added = append(added, newline) // ends the last line
	}
	if !hasTrailers {
		added = append(added, newline) // a blank line
	}
	for _, session := range missing {
		added = append(added, session.String()+newline)
	}
	return join(slices.Insert(lines, end, added...), rest)
}

// Restore is [Add] for a message that had the trailers, and has been edited since. A line that later
// text has pushed out of the trailers is moved, not repeated. If the rest of the message has no
// [Text], or only template, the lines are taken out, so that git refuses the commit.
func Restore(message []byte, sessions []Session, comments Comments, template string) []byte {
	bare := remove(message, sessions, comments)
	if text := Text(bare, comments); text == "" || text == template {
		return bare
	}

	displaced := lacking(message, sessions, comments)
	return Add(remove(message, displaced, comments), displaced, comments)
}

// lacking returns, once each, the sessions that git would not find among the trailers of message.
func lacking(message []byte, sessions []Session, comments Comments) []Session {
	var block []string
	lines, _ := comments.split(message)
	if start, end, ok := comments.finalBlock(lines); ok {
		block = lines[start:end]
	}

	var missing []Session
	for _, session := range sessions {
		if !slices.Contains(missing, session) && !slices.ContainsFunc(block, session.isLine) {
			missing = append(missing, session)
		}
	}
	return missing
}

// remove returns message without the last unindented line that names each of the sessions.
func remove(message []byte, sessions []Session, comments Comments) []byte {
	lines, rest := comments.split(message)
	for _, session := range sessions {
		if end := endOf(lines, session.isLine); end > 0 {
			lines = slices.Delete(lines, end-1, end)
		}
	}
	return join(lines, rest)
}

// isLine reports whether line is this session's trailer, in a form that git reads as one.
func (s Session) isLine(line string) bool {
	named, ok := parseLine(line, []string{s.Agent})
	return ok && named == s && isTrailer(line)
}
