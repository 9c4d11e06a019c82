package redact

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// denseText fills a megabyte with a format that is given a number and a generated value.
func denseText(format string) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	random := rand.New(rand.NewPCG(1, 2))

	var text strings.Builder
	for i := 0; text.Len() < 1<<20; i++ {
		value := make([]byte, 24)
		for j := range value {
			value[j] = alphabet[random.IntN(len(alphabet))]
		}
		text.WriteString(strings.NewReplacer("NUMBER", fmt.Sprint(i), "VALUE", string(value)).Replace(format))
	}
	return text.String()
}

func BenchmarkDenseText(b *testing.B) {
	redactor := redactorFor(b)
	for _, text := range []struct{ name, format string }{
		{"one line of JSON", `{"id": NUMBER, "key": "user-NUMBER", "token": "VALUE", "auth": "none"}, `},
		{"YAML", "- key: cache-entry-NUMBER\n  access_token: VALUE\n  secret: false\n"},
		{"code", "\ttoken, err := auth.NewToken(ctx, request.AccessKey, keys[NUMBER]) // the API's secret\n"},
		{"prose", "The token is read from the key store, and key NUMBER gives access to the API. "},
		{"log", "GET https://shop.invalid/api/NUMBER key=order token=VALUE password=hidden auth=ok\n"},
		{"keywords alone", "key token "},
	} {
		b.Run(text.name, func(b *testing.B) {
			dense := denseText(text.format)
			b.SetBytes(int64(len(dense)))
			for b.Loop() {
				redactor.Text(b.Context(), dense)
			}
		})
	}
}

func TestRedactionStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	redactor, text := redactorFor(t), denseText("token: VALUE\n")
	if found := redactor.rules.find(ctx, text); len(found) > 0 {
		t.Errorf("it went on to find %d secrets", len(found))
	}
	if got := redactor.Text(ctx, text); got != UncheckedMark {
		t.Errorf("text that was not searched came back: %.40q", got)
	}
}
