package jsonl

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Raw is a JSON value that is decoded later, or not at all.
type Raw = jsontext.Value

// lenient takes JSON as JavaScript writes it, lone surrogates and repeated names included.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Unmarshal decodes JSON as the agents write it.
func Unmarshal(data []byte, value any) error { return json.Unmarshal(data, value, lenient) }

// Millis is a time in Unix milliseconds, written as a number or as a date with its zone. Null and "" are zero.
type Millis int64

// timeLayouts has RFC 3339, which the agents write, and then the forms in which other tools rewrite it.
var timeLayouts = []string{
	time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z0700",
}

func (m *Millis) parse(text string) error {
	if text == "" {
		return nil
	}

	for _, layout := range timeLayouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			*m = Millis(parsed.UnixMilli())
			return nil
		}
	}

	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return fmt.Errorf("%.40q is not a time", text)
	}
	*m = Millis(number)
	return nil
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (m *Millis) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if kind := decoder.PeekKind(); kind != '"' && kind != '0' {
		return decoder.SkipValue()
	}

	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	return m.parse(token.String())
}

// Blocks is a message's content: a list of blocks, or a bare string, which model APIs allow
// in place of one text block. *B must take that string through SetText.
type Blocks[B any, P interface {
	*B
	SetText(string)
}] []B

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (b *Blocks[B, P]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '"' {
		return json.UnmarshalDecode(decoder, (*[]B)(b))
	}

	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	*b = make([]B, 1)
	P(&(*b)[0]).SetText(token.String())
	return nil
}

// Text is content of which only the text matters: a string, or the joined text of a list of blocks.
type Text string

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (t *Text) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '"' {
		return json.UnmarshalDecode(decoder, (*string)(t))
	}

	var blocks []struct {
		Text string `json:"text"`
	}
	if err := json.UnmarshalDecode(decoder, &blocks); err != nil {
		return err
	}

	var parts []string
	for _, block := range blocks {
		if block.Text != "" {
			parts = append(parts, block.Text)
		}
	}
	*t = Text(strings.Join(parts, "\n"))
	return nil
}
