package quickjson

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// sample has a field of every kind that the short cut reads, and of some that it leaves to the library.
type sample struct {
	embedded
	Text     string            `json:"s"`
	Bool     bool              `json:"b"`
	Integer  int64             `json:"i"`
	Float    float64           `json:"f"`
	Raw      jsontext.Value    `json:"r"`
	Pointer  *embedded         `json:"p"`
	Struct   embedded          `json:"o"`
	List     []embedded        `json:"l"`
	Words    words             `json:"w"`
	Map      map[string]string `json:"m"`
	Bytes    []byte            `json:"y"`
	Untagged uint32
	Options  struct {
		Number int `json:"n,string"`
	} `json:"t"`
}

type embedded struct {
	Hidden string `json:"s"`
	Own    *int   `json:"e"`
}

// words is a list, or a string with spaces.
type words []string

func (w *words) TakeText(text string) error {
	*w = strings.Fields(text)
	return nil
}

func (w *words) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '"' {
		return json.UnmarshalDecode(decoder, (*[]string)(w))
	}

	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	return w.TakeText(token.String())
}

var wellFormed = []string{
	`{}`, `null`,
	`{"s":"plain and longer than a word","b":true,"i":-12,"f":1.5e-3,"e":0,"Untagged":7}`,
	` { "s" : "a\n\t\"b\\\/\b\f\r é 日本" , "r" : [ 1 , {"a" : null}, "\u00e9\n" ] , "b" : false } `,
	`{"s":"\u001b[31m \ud83d\ude00 \ud83d x"}`,
	"{\"s\":\"bad \xff\xc3\\n byte\",\"\xff\":1}", `{"\u0073":"escaped name"}`,
	`{"p":{"s":"x"},"o":{"e":3},"l":[{"s":"a"},{},null],"w":"two words","m":{"k":"v"},"y":"YQ==","t":{"n":"4"}}`,
	`{"l":[],"w":[],"unknown":{"a":[true,false,null,-0.1E+2,"\"",{}]}}`,
	`{"s":null,"b":null,"i":null,"f":null,"r":null,"p":null,"o":null,"l":null,"w":null,"m":null}`,
	`{"l":[{"s":"a"}],"l":[{"e":1}],"o":{"s":"a"},"o":{"e":1},"p":{"s":"a"},"p":{},"s":"a","s":null}`,
}

var faulty = []string{
	``, `{`, `{"s":"cut`, `{"s":"a\`, `{"s":"\x"}`, `{"x":"\u12g4"}`, "{\"s\":\"a\tb\"}", `{"s":"a",}`, `{"l":[{},]}`,
	`{"s":"a"}{"s":"b"}`, "{}\x00", `{"s":"a","i":"1","b":true}`, `{"i":1.5}`, `{"i":01}`, `{"x":-}`, `{"x":1.}`,
	`{"f":1e999}`, `{"i":99999999999999999999}`, `{"b":tru}`, `{"l":[{"s":1}]}`, `{"p":3}`, `[]`,
	`{"x":` + strings.Repeat("[", 20_000),
}

func TestWellFormedLinesTakeTheShortCut(t *testing.T) {
	for _, line := range wellFormed {
		if !takeShortCut([]byte(line), new(sample)) {
			t.Errorf("it gave up on %s", line)
		}
	}
}

func FuzzItAgreesWithTheLibrary(f *testing.F) {
	for _, line := range append(wellFormed, faulty...) {
		f.Add([]byte(line))
	}

	f.Fuzz(func(t *testing.T, data []byte) {
		var got, want sample
		err := Unmarshal(data, &got)
		wantErr := json.Unmarshal(data, &want, Options)

		if fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("got the error %v, want %v", err, wantErr)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}
