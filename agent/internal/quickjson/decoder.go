package quickjson

import (
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// decoder reads the next value into target. It returns false to give up, for whatever reason.
type decoder func(s *scanner, target reflect.Value) bool

// decoders has the decoder of each type that was asked for.
var decoders sync.Map

func decoderFor(t reflect.Type) decoder {
	known, ok := decoders.Load(t)
	if !ok {
		known, _ = decoders.LoadOrStore(t, newDecoder(t))
	}
	return known.(decoder)
}

func newDecoder(t reflect.Type) decoder {
	methods := reflect.PointerTo(t)
	switch {
	case t == reflect.TypeFor[jsontext.Value]():
		return decodeRaw
	case methods.Implements(reflect.TypeFor[TextTaker]()):
		return textTakerDecoder(t)
	case methods.Implements(reflect.TypeFor[json.UnmarshalerFrom]()),
		methods.Implements(reflect.TypeFor[json.Unmarshaler]()):
		return decodeByLibrary
	default:
		return kindDecoder(t)
	}
}

func kindDecoder(t reflect.Type) decoder {
	switch t.Kind() {
	case reflect.String:
		return decodeString
	case reflect.Bool:
		return decodeBool
	case reflect.Int, reflect.Int64:
		return decodeInteger
	case reflect.Float64:
		return decodeFloat
	case reflect.Pointer:
		return pointerDecoder(t)
	case reflect.Slice:
		return listDecoder(t)
	case reflect.Struct:
		return structDecoder(t)
	default:
		return decodeByLibrary
	}
}

// decodeByLibrary takes one value the long way, so that the rest of its line can keep to the short cut.
func decodeByLibrary(s *scanner, target reflect.Value) bool {
	raw, ok := s.value()
	return ok && json.Unmarshal(raw, target.Addr().Interface(), Options) == nil
}

// decodeNull is what a decoder tries on a value that is not of its kind.
func decodeNull(s *scanner, target reflect.Value) bool {
	if !s.word("null") {
		return false
	}
	target.SetZero()
	return true
}

func decodeRaw(s *scanner, target reflect.Value) bool {
	raw, ok := s.value()
	if ok {
		target.SetBytes(slices.Clone(raw))
	}
	return ok
}

func decodeString(s *scanner, target reflect.Value) bool {
	if s.peek() != '"' {
		return decodeNull(s, target)
	}

	text, ok := s.text()
	if ok {
		target.SetString(text)
	}
	return ok
}

func decodeBool(s *scanner, target reflect.Value) bool {
	switch {
	case s.word("true"):
		target.SetBool(true)
	case s.word("false"):
		target.SetBool(false)
	default:
		return decodeNull(s, target)
	}
	return true
}

func decodeInteger(s *scanner, target reflect.Value) bool {
	if s.peek() == 'n' {
		return decodeNull(s, target)
	}

	// A TextTaker's own method may read it as a float, which is exact up to so many digits.
	const maxDigits = 15
	digits, ok := s.number()
	number, err := strconv.Atoi(string(digits))
	if !ok || err != nil || len(digits) > maxDigits {
		return false
	}
	target.SetInt(int64(number))
	return true
}

func decodeFloat(s *scanner, target reflect.Value) bool {
	if s.peek() == 'n' {
		return decodeNull(s, target)
	}

	digits, ok := s.number()
	number, err := strconv.ParseFloat(string(digits), 64)
	if !ok || err != nil {
		return false
	}
	target.SetFloat(number)
	return true
}

func textTakerDecoder(t reflect.Type) decoder {
	decodeOwnKind := kindDecoder(t)
	isList := t.Kind() == reflect.Slice
	isInteger := t.Kind() == reflect.Int64

	return func(s *scanner, target reflect.Value) bool {
		switch next := s.peek(); {
		case next == '"':
			text, ok := s.text()
			return ok && target.Addr().Interface().(TextTaker).TakeText(text) == nil
		case isList && next == '[', isInteger && isDigit(next):
			return decodeOwnKind(s, target)
		default:
			return decodeByLibrary(s, target) // only its own method knows what that means to it
		}
	}
}

func pointerDecoder(t reflect.Type) decoder {
	decodeElement := decoderFor(t.Elem())

	return func(s *scanner, target reflect.Value) bool {
		if s.peek() == 'n' {
			return decodeNull(s, target)
		}

		if target.IsNil() {
			target.Set(reflect.New(t.Elem()))
		}
		return decodeElement(s, target.Elem())
	}
}

func listDecoder(t reflect.Type) decoder {
	if t.Elem().Kind() == reflect.Uint8 {
		return decodeByLibrary // bytes are written in base64
	}
	decodeElement := decoderFor(t.Elem())

	return func(s *scanner, target reflect.Value) bool {
		if s.peek() != '[' {
			return decodeNull(s, target)
		}

		// Even an empty list is not nil, which is how readers tell it from a missing one.
		target.SetZero()
		target.Grow(1)

		return s.list(func() bool {
			last := target.Len()
			target.Grow(1)
			target.SetLen(last + 1)
			return decodeElement(s, target.Index(last))
		})
	}
}
