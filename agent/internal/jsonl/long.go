package jsonl

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Long is a string that is often long, such as a tool's output. Those are most of a transcript, and
// the library would check every byte twice and copy it twice.
type Long string

var unescaped = [256]byte{'n': '\n', 't': '\t', 'r': '\r', '"': '"', '\\': '\\'}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (l *Long) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	raw, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	if text, ok := unquoteCommon(raw); ok {
		*l = Long(text)
		return nil
	}
	return Unmarshal(raw, (*string)(l))
}

// unquoteCommon takes well-formed JSON. It gives up on all but a string with the common escapes.
func unquoteCommon(raw []byte) (string, bool) {
	if raw[0] != '"' || !utf8.Valid(raw) {
		return "", false
	}
	var text strings.Builder
	text.Grow(len(raw))
	for rest := raw[1 : len(raw)-1]; ; {
		at := bytes.IndexByte(rest, '\\')
		if at < 0 {
			text.Write(rest)
			return text.String(), true
		}
		if unescaped[rest[at+1]] == 0 {
			return "", false
		}
		text.Write(rest[:at])
		text.WriteByte(unescaped[rest[at+1]])
		rest = rest[at+2:]
	}
}
