package script

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2/js"
)

// value is a string, a float64, a bool, a list, an object, a function, a result or a pattern. It is nil if unknown.
type value = any

type (
	list   = []value
	object = map[string]value
)

type function struct {
	parameters js.Params
	body       *js.BlockStmt
}

// result is what a call returned, or one field of that.
type result struct {
	call  int
	field string
}

// pattern is a text of which only parts are known. Each part is a string, a result, or nil.
type pattern []value

// asPattern returns a value as it would be printed.
func asPattern(v value) pattern {
	switch v := v.(type) {
	case pattern:
		return v
	case string, result:
		return pattern{v}
	case float64:
		return pattern{strconv.FormatFloat(v, 'f', -1, 64)}
	case object:
		return pattern{sourceOf(v)}
	default:
		return pattern{nil}
	}
}

// sourceOf returns the result whose output an object repeats under that name, as {output: r.output} does, or nil.
func sourceOf(fields object) value {
	output, ok := fields["output"].(result)
	if !ok || output.field != "output" {
		return nil
	}
	return result{call: output.call}
}

// concatenate returns a string if all the values are known.
func concatenate(values ...value) value {
	var joined pattern
	var known strings.Builder
	for _, v := range values {
		for _, part := range asPattern(v) {
			if text, isKnown := part.(string); isKnown {
				known.WriteString(text)
				continue
			}
			joined = append(joined, known.String(), part)
			known.Reset()
		}
	}

	if joined == nil {
		return known.String()
	}
	return append(joined, known.String())
}

// known returns a value with nil for each of its parts that is unknown, and whether there is none.
// Each part is paid for out of budget, since a few lines can build a list that holds itself many times over.
func known(v value, budget *int) (plain value, isWhole bool) {
	if *budget -= stepCost + sizeOf(v); *budget <= 0 {
		return nil, false
	}

	isWhole = true
	keep := func(part value) value {
		part, ok := known(part, budget)
		isWhole = isWhole && ok
		return part
	}

	switch v := v.(type) {
	case string, float64, bool:
		return v, true
	case list:
		items := slices.Clone(v)
		for i, item := range items {
			items[i] = keep(item)
		}
		return items, isWhole
	case object:
		fields := object{}
		for name, field := range v {
			fields[name] = keep(field)
		}
		return fields, isWhole
	default:
		return nil, false
	}
}

// sizeOf is roughly the bytes that it takes to make a value from its parts.
func sizeOf(v value) (size int) {
	const partSize = 16
	switch v := v.(type) {
	case string:
		return len(v)
	case list:
		return partSize * len(v)
	case object:
		return partSize * len(v)
	case pattern:
		for _, part := range v {
			size += partSize + sizeOf(part)
		}
	}
	return size
}

func literal(node *js.LiteralExpr) value {
	switch node.TokenType {
	case js.StringToken:
		return unescape(string(node.Data[1 : len(node.Data)-1]))
	case js.TrueToken, js.FalseToken:
		return node.TokenType == js.TrueToken
	}

	if number, err := strconv.ParseFloat(string(node.Data), 64); err == nil && js.IsNumeric(node.TokenType) {
		return number
	}
	return nil
}

// unescape decodes the inside of a string literal. Its escapes are more than JSON's, and other than Go's.
func unescape(text string) string {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		plain.WriteString(before)
		if !found || after == "" {
			return plain.String()
		}

		char, rest := escaped(after)
		if next, hasNext := strings.CutPrefix(rest, `\`); hasNext && utf16.IsSurrogate(char) {
			var low rune
			low, rest = escaped(next)
			char = utf16.DecodeRune(char, low)
		}
		if after[0] != '\n' { // which only continues the literal
			plain.WriteRune(char)
		}
		text = rest
	}
}

// escaped decodes what follows a backslash.
func escaped(text string) (char rune, rest string) {
	const letters, controls = "nrtbfv0", "\n\r\t\b\f\v\x00"
	char, size := utf8.DecodeRuneInString(text)
	if at := strings.IndexRune(letters, char); at >= 0 {
		return rune(controls[at]), text[size:]
	}

	var digits string
	switch {
	case strings.HasPrefix(text, "u{"):
		digits, rest, _ = strings.Cut(text[2:], "}")
	case char == 'u' && len(text) > 4:
		digits, rest = text[1:5], text[5:]
	case char == 'x' && len(text) > 2:
		digits, rest = text[1:3], text[3:]
	}

	if code, err := strconv.ParseInt(digits, 16, 32); err == nil {
		return rune(code), rest
	}
	return char, text[size:]
}
