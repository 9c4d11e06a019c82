package redact

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// scrubArguments redacts the strings of a call's arguments once they are decoded, each in sight of its name.
func (r *Redactor) scrubArguments(ctx context.Context, arguments string) string {
	redacted, err := rewriteStrings(arguments, func(name, value string) string {
		return r.scrubNamed(ctx, name, r.Text(ctx, value))
	})
	if err != nil {
		return r.Text(ctx, arguments) // they are not JSON
	}
	return redacted
}

// scrubNamed redacts a value that only its name shows to be secret.
func (r *Redactor) scrubNamed(ctx context.Context, name, value string) string {
	const longest = 4096 // a longer one is a file's text
	if name == "" || len(value) > longest {
		return value
	}
	return r.textBetween(ctx, name+`: "`, value, `"`)
}

// rewriteStrings passes every string of a JSON text through rewrite, with the name of the member that it belongs to.
func rewriteStrings(text string, rewrite func(name, value string) string) (string, error) {
	var out strings.Builder
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	decoder := jsontext.NewDecoder(strings.NewReader(text), lenient...)
	encoder := jsontext.NewEncoder(&out, lenient...)

	name := ""
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return strings.TrimSuffix(out.String(), "\n"), nil
		}
		if err != nil {
			return "", err
		}

		switch {
		case token.Kind() != '"':
		case hasJustReadName(decoder):
			name = token.String()
			token = jsontext.String(rewrite("", name))
		default:
			token = jsontext.String(rewrite(name, token.String()))
		}

		if err := encoder.WriteToken(token); err != nil {
			return "", err
		}
	}
}

// hasJustReadName goes by the count of tokens: in an object, names and values take turns.
func hasJustReadName(decoder *jsontext.Decoder) bool {
	container, tokens := decoder.StackIndex(decoder.StackDepth())
	return container == '{' && tokens%2 == 1
}
