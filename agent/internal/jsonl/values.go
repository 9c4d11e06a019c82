package jsonl

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Millis is a time in Unix milliseconds, written as a number or in RFC 3339. Null and "" are zero.
type Millis int64

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (m *Millis) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if kind := decoder.PeekKind(); kind != '"' && kind != '0' {
		return decoder.SkipValue()
	}
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	text := token.String()
	if parsed, err := time.Parse(time.RFC3339, text); err == nil {
		*m = Millis(parsed.UnixMilli())
	} else if number, err := strconv.ParseFloat(text, 64); err == nil {
		*m = Millis(number)
	} else if text != "" {
		return fmt.Errorf("%.40q is not a time", text)
	}
	return nil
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

type textBlock struct {
	Text Long `json:"text"`
}

func (b *textBlock) SetText(text string) { b.Text = Long(text) }

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (t *Text) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	var blocks Blocks[textBlock, *textBlock]
	if err := blocks.UnmarshalJSONFrom(decoder); err != nil {
		return err
	}
	var parts []string
	for _, block := range blocks {
		if block.Text != "" {
			parts = append(parts, string(block.Text))
		}
	}
	*t = Text(strings.Join(parts, "\n"))
	return nil
}
