package jsonl

import (
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"

	"provenance/agent/internal/quickjson"
)

type word struct {
	Text string `json:"text"`
}

func (w *word) SetText(text string) { w.Text = text }

// These types are decoded in one way on quickjson's short cut, and in another by the library.
func FuzzValuesAgreeWithTheLibrary(f *testing.F) {
	for _, value := range []string{
		`null`, `""`, `"a\nb"`, `"2026-12-25T16:00:00.5Z"`, `"17"`, `17`, `-17`, `1.5e3`, `true`, `{}`,
		`[]`, `[{"text":"a"},null,{"text":"b"}]`, `["a"]`,
	} {
		for _, name := range []string{"time", "text", "blocks"} {
			f.Add([]byte(`{"` + name + `":` + value + `}`))
		}
	}

	f.Fuzz(func(t *testing.T, data []byte) {
		var got, want struct {
			Time   Millis              `json:"time"`
			Text   Text                `json:"text"`
			Blocks Blocks[word, *word] `json:"blocks"`
		}
		err := Unmarshal(data, &got)
		wantErr := json.Unmarshal(data, &want, quickjson.Options)

		if (err == nil) != (wantErr == nil) || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v, %v", got, err, want, wantErr)
		}
	})
}
