package server

import (
	"context"
	"math"
	"regexp"
	"slices"
	"unicode/utf8"

	"provenance/internal/privacy"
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

type stretch struct {
	Session sessionstore.Session `json:"session"`
	Events  []transcript.Event   `json:"events"`
}

// textBytes is how much of one text a page of several events has.
const textBytes = 2000

func (c call) readTranscript(ctx context.Context, input readInput) (answer, error) {
	session, tree, err := c.find(ctx, input.SessionID)
	if err != nil {
		return answer{}, err
	}
	wanted, err := regexp.Compile("(?i)" + regexp.QuoteMeta(input.Search))
	if err != nil {
		return answer{}, err
	}
	heading, _ := pageFrom(ctx, c, []sessionstore.Session{session}, 0, pageBytes/10)
	page := newPage[transcript.Event](pageBytes - pageBytes/10)
	var result answer
	for event, err := range tree.Store.Events(ctx, session.ID) {
		if err != nil {
			return answer{}, err
		}
		if input.To > 0 && event.Seq > int64(input.To) {
			break
		}
		if event.Seq < int64(input.From) || !holds(event, wanted) {
			continue
		}
		// Whether a secret holds a guess must not show either.
		if event = c.gate.Event(ctx, tree, event); !holds(event, wanted) {
			continue
		}
		if input.From == input.To && input.To > 0 {
			event, result.Next = window(event, int(input.Offset), page.room)
		} else if brief := around(event, wanted); sizeOf(brief) != sizeOf(event) {
			event, result.Note = brief, "Long texts are cut at [… N bytes …]. To read all of one event, give its seq as both from and to."
		}
		if !page.add(event) {
			result.Next = map[string]any{"from": event.Seq}
			break
		}
	}
	if page.note != "" {
		result.Note = page.note
	}
	result.Quoted = stretch{heading.items[0], page.items}
	return result, nil
}

func holds(event transcript.Event, wanted *regexp.Regexp) bool {
	texts := append([]string{event.Text, event.Command, event.Input, event.Output}, event.Reads...)
	for _, edit := range event.Edits {
		texts = append(texts, edit.Path, edit.Old, edit.New)
	}
	return slices.ContainsFunc(texts, wanted.MatchString)
}

// around shortens each long text to the part with the match or, without one, to its head and tail.
func around(event transcript.Event, wanted *regexp.Regexp) transcript.Event {
	return privacy.Shortened(event, math.MaxInt, func(text string) string {
		if match := wanted.FindStringIndex(text); match != nil && match[1] > 0 && len(text) > textBytes {
			return slice(text, max(match[0]-textBytes/4, 0), textBytes)
		}
		return withoutMiddle(text, textBytes)
	})
}

// window shortens each long text to the most that fits from offset on.
func window(event transcript.Event, offset, budget int) (part transcript.Event, next map[string]any) {
	for length := budget * 3 / 4; ; length /= 2 {
		next = nil
		part = privacy.Shortened(event, math.MaxInt, func(text string) string {
			if len(text) <= shortestCut {
				return text
			}
			if len(text)-length > offset {
				next = map[string]any{"offset": offset + length}
			}
			return slice(text, offset, length)
		})
		if sizeOf(part) <= budget || length < shortestCut {
			return part, next
		}
	}
}

// slice returns the characters that start in length bytes from offset, and says how much lies on either side.
func slice(text string, offset, length int) string {
	boundary := func(at int) int {
		for at < len(text) && !utf8.RuneStart(text[at]) {
			at++
		}
		return min(at, len(text))
	}
	offset = min(offset, len(text))
	start, end := boundary(offset), boundary(offset+length)
	return gap(start) + text[start:end] + gap(len(text)-end)
}
