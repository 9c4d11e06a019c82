package share

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"provenance/internal/redact"
	"provenance/transcript"
)

const (
	// outputEnd is how much of each end of a long output is kept, and textEnd of any other text.
	outputEnd = 16 << 10
	textEnd   = 128 << 10
	// margin is redacted with each end and then dropped, so a secret that the cut parts is seen whole.
	margin         = 8 << 10
	maxRecordBytes = 4 << 20
)

// record returns the line that stands for event in a chunk: redacted, then cut.
func record(redactor *redact.Redactor, event transcript.Event) ([]byte, error) {
	// A long output is left out at first, to learn whether it shows an excluded file.
	const standIn = "output"
	output := event.Output
	if len(output) > 2*outputEnd {
		event.Output = standIn
	}
	if event = redactor.Event(event); len(output) > 2*outputEnd && event.Output == standIn {
		event.Output = shorten(redactor, output)
	}
	event.Text, event.Command = cut(event.Text, textEnd), cut(event.Command, textEnd)
	if len(event.Input) > 2*textEnd {
		quoted, err := encodeLine(cut(event.Input, textEnd)) // it stays JSON
		if err != nil {
			return nil, err
		}
		event.Input = strings.TrimSpace(string(quoted))
	}
	for end := textEnd; end > 0; end /= 16 {
		for i, edit := range event.Edits {
			event.Edits[i].Old, event.Edits[i].New = cut(edit.Old, end), cut(edit.New, end)
		}
		if line, err := encodeLine(event); err != nil || len(line) <= maxRecordBytes {
			return line, err
		}
	}
	return encodeLine(transcript.Event{
		Seq: event.Seq, Time: event.Time, Kind: transcript.Note, Failed: true,
		Text: overLimit(fmt.Sprintf("step %d was not shared: it", event.Seq), maxRecordBytes).Error(),
	})
}

// shorten redacts a long output. Only its ends are searched, and what git said of a commit,
// which is what later proves that this call made it.
func shorten(redactor *redact.Redactor, output string) string {
	const end = outputEnd + margin
	if len(output) <= 2*end {
		return redactor.Text(output)
	}
	head, tail := redactor.Text(output[:end]), redactor.Text(output[len(output)-end:])
	var announced []string
	for line := range strings.Lines(output) {
		if line[0] == '[' && len(announced) < 20 && announcement().MatchString(line) {
			announced = append(announced, redactor.Text(line))
		}
	}
	return join(head[:max(len(head)-margin, 0)], len(output)-2*outputEnd, strings.Join(announced, ""), tail[min(margin, len(tail)):])
}

var announcement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[[^\]\n]{1,200} [0-9a-f]{4,64}\] .{0,500}\n`) })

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
