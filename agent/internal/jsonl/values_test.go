package jsonl

import (
	"slices"
	"testing"
)

type word struct {
	Text string `json:"text"`
}

func (w *word) SetText(text string) { w.Text = text }

func TestContentIsAStringOrBlocks(t *testing.T) {
	for _, data := range []string{`"a\nb"`, `[{"text": "a\nb"}]`} {
		var blocks Blocks[word, *word]
		if err := Unmarshal([]byte(data), &blocks); err != nil || !slices.Equal(blocks, []word{{"a\nb"}}) {
			t.Errorf("%s: got %q, %v", data, blocks, err)
		}
	}

	for _, data := range []string{`"a\nb"`, `[{"text": "a"}, {"type": "image"}, {"text": "b"}]`} {
		var text Text
		if err := Unmarshal([]byte(data), &text); err != nil || text != "a\nb" {
			t.Errorf("%s: got %q, %v", data, text, err)
		}
	}
}

func TestATimeInEveryForm(t *testing.T) {
	for data, want := range map[string]Millis{
		`1500`: 1500, `1.5e3`: 1500, `"1500"`: 1500, `null`: 0, `""`: 0,
		`"1970-01-01T00:00:01.5Z"`: 1500, `"1970-01-01 01:00:01.5+0100"`: 1500,
	} {
		var got Millis
		if err := Unmarshal([]byte(data), &got); err != nil || got != want {
			t.Errorf("%s: got %d, %v; want %d", data, got, err, want)
		}
	}

	if err := Unmarshal([]byte(`"noon"`), new(Millis)); err == nil {
		t.Error("a word was taken for a time")
	}
}
