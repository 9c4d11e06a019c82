package snapshot

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"provenance/internal/privacy/redact"
	"provenance/transcript"
)

const (
	// OutputEnd is how much of each end of a long output is kept, and textEnd of any other text.
	OutputEnd = 16 << 10
	textEnd   = 128 << 10
	// Margin is redacted with each end and then dropped, so a secret that the cut parts is seen whole.
	Margin         = 8 << 10
	maxRecordBytes = 4 << 20
)

// redacted returns what a snapshot may have of an event.
func redacted(ctx context.Context, redactor *redact.Redactor, event transcript.Event) (transcript.Event, error) {
	event.Reasoning = ""
	event = redactor.Withhold(event)
	output := shorten(ctx, redactor, event.Output)
	event.Output = ""
	event = redactor.Scrub(ctx, event)
	event.Output = output
	return event, context.Cause(ctx)
}

// record returns the line that stands for event in a chunk: redacted, then cut.
func record(ctx context.Context, redactor *redact.Redactor, event transcript.Event) ([]byte, error) {
	event, err := redacted(ctx, redactor, event)
	if err != nil {
		return nil, err
	}

	event.Text = cut(event.Text, textEnd)
	event.Command = cut(event.Command, textEnd)
	if len(event.Input) > 2*textEnd {
		quoted, err := EncodeLine(cut(event.Input, textEnd)) // it stays JSON
		if err != nil {
			return nil, err
		}
		event.Input = strings.TrimSpace(string(quoted))
	}

	for end := textEnd; end > 0; end /= 16 {
		for i := range event.Edits {
			edit := &event.Edits[i]
			edit.Cut = edit.Cut || max(len(edit.Old), len(edit.New)) > 2*end
			edit.Old = cut(edit.Old, end)
			edit.New = cut(edit.New, end)
		}
		if line, err := EncodeLine(event); err != nil || len(line) <= maxRecordBytes {
			return line, err
		}
	}
	return EncodeLine(transcript.Event{
		Seq: event.Seq, Time: event.Time, Kind: transcript.Note, Failed: true,
		Text: OverLimit(fmt.Sprintf("step %d was not shared: it", event.Seq), maxRecordBytes).Error(),
	})
}

// shorten redacts an output. Of a long one only the ends are searched, and what git said of a commit.
func shorten(ctx context.Context, redactor *redact.Redactor, output string) string {
	const end = OutputEnd + Margin
	if len(output) <= 2*end {
		return redactor.Text(ctx, output)
	}

	head := redactor.Text(ctx, output[:end])
	tail := redactor.Text(ctx, output[len(output)-end:])
	announced := redactor.Text(ctx, redact.Announcements(output))
	return join(head[:max(len(head)-Margin, 0)], len(output)-2*OutputEnd, announced, tail[min(Margin, len(tail)):])
}

func cut(text string, end int) string {
	if len(text) <= 2*end {
		return text
	}
	return join(text[:end], len(text)-2*end, "", text[len(text)-end:])
}

// join puts the mark, and the lines that were kept, between two ends.
func join(head string, omitted int, kept, tail string) string {
	for tail != "" && !utf8.RuneStart(tail[0]) {
		tail = tail[1:]
	}
	return fmt.Sprintf("%s\n[... %d bytes cut ...]\n%s%s", strings.ToValidUTF8(head, ""), omitted, kept, tail)
}
