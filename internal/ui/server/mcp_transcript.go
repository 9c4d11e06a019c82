package server

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"unicode/utf8"

	"provenance/internal/privacy"
	"provenance/internal/ui/report"
	"provenance/internal/ui/view"
	"provenance/sessionstore"
	"provenance/transcript"
)

type readInput struct {
	SessionID string `json:"sessionID" jsonschema:"A session at any depth."`
	From      count  `json:"from,omitempty" jsonschema:"The first seq to read. The default is the start."`
	To        count  `json:"to,omitempty" jsonschema:"The last seq to read. With from equal to it, that one event is read uncut, in pages."`
	Search    string `json:"search,omitempty" jsonschema:"Only events that hold this text, in any letter case."`
	Offset    count  `json:"offset,omitempty" jsonschema:"For one event: how many bytes of its long texts to skip."`
}

// stretch is what read_transcript quotes.
type stretch struct {
	Session sessionstore.Session `json:"session"`
	Events  []transcript.Event   `json:"events"`
}

// textBytes is how much of one text a page of several events has.
const textBytes = 2000

const cutNote = "Long texts are cut at [… N bytes …]. To read all of one event, give its seq as both from and to."

func (c call) readTranscript(ctx context.Context, input readInput) (answer, error) {
	session, tree, err := c.find(ctx, input.SessionID)
	if err != nil {
		return answer{}, err
	}
	wanted, err := regexp.Compile("(?i)" + regexp.QuoteMeta(input.Search))
	if err != nil {
		return answer{}, err
	}

	const headingBytes = pageBytes / 10
	heading, _ := pageFrom(ctx, c, []sessionstore.Session{session}, 0, headingBytes,
		each(func(p *report.Printer, session sessionstore.Session) { p.TranscriptHeading(session, false) }))
	page := newPage(c, pageBytes-headingBytes,
		each(func(p *report.Printer, event transcript.Event) { _ = p.Event(event, true) })) // it writes to memory
	isOneEvent := input.From == input.To && input.To > 0

	var result answer
	for event, err := range c.resolver.StoreOf(tree).Events(ctx, session.ID) {
		if err != nil {
			return answer{}, err
		}
		if input.To > 0 && event.Seq > int64(input.To) {
			break
		}
		if event.Seq < int64(input.From) || !holds(event, wanted) {
			continue
		}

		// The text must also stand in the redacted event, or a search would confirm a guess at a secret.
		event = c.gate.Event(ctx, tree, event)
		if !holds(event, wanted) {
			continue
		}

		if isOneEvent {
			event, result.Next = partFrom(event, int(input.Offset), page.budget)
		} else if brief := nearMatch(event, wanted); sizeOf(brief) != sizeOf(event) {
			event = brief
			result.Note = cutNote
		}

		if !page.add(event) {
			result.Next = nextPage{"from": event.Seq}
			break
		}
	}

	if page.note != "" {
		result.Note = page.note
	}
	result.Quoted = stretch{heading.items[0], page.items}
	result.text = heading.text() + cmp.Or(page.text(), "No step fits.")
	return result, nil
}

func holds(event transcript.Event, wanted *regexp.Regexp) bool {
	return slices.ContainsFunc(view.TextsOf(event), wanted.MatchString)
}

// nearMatch shortens each long text to the part with the match or, without one, to its head and tail.
func nearMatch(event transcript.Event, wanted *regexp.Regexp) transcript.Event {
	return privacy.Shortened(event, math.MaxInt, func(text string) string {
		match := wanted.FindStringIndex(text)
		hasMatch := match != nil && match[1] > 0 // an empty search matches nothing worth showing
		if hasMatch && len(text) > textBytes {
			return excerpt(text, max(match[0]-textBytes/4, 0), textBytes)
		}
		return withoutMiddle(text, textBytes)
	})
}

// partFrom shortens each long text to the most that fits from offset on.
func partFrom(event transcript.Event, offset, budget int) (part transcript.Event, next nextPage) {
	for length := budget * 3 / 4; ; length /= 2 {
		next = nil
		part = privacy.Shortened(event, math.MaxInt, func(text string) string {
			if len(text) <= shortestCut {
				return text
			}
			if len(text)-length > offset {
				next = nextPage{"offset": offset + length}
			}
			return excerpt(text, offset, length)
		})

		if sizeOf(part) <= budget || length < shortestCut {
			return part, next
		}
	}
}

// excerpt returns the characters that start in length bytes from offset, and says how much lies on either side.
func excerpt(text string, offset, length int) string {
	boundary := func(at int) int {
		for at < len(text) && !utf8.RuneStart(text[at]) {
			at++
		}
		return min(at, len(text))
	}

	offset = min(offset, len(text))
	start := boundary(offset)
	end := boundary(offset + length)
	return gap(start) + text[start:end] + gap(len(text)-end)
}
