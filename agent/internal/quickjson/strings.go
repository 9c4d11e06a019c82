package quickjson

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Most of a transcript is strings, so they are read a word of eight bytes at a time.
const (
	wordSize = 8
	// lowBits times a byte has that byte in each place of a word.
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// plainBytes counts the bytes at the start of a word before a quote, a backslash or a control character.
func plainBytes(word uint64) int {
	// A subtraction sets the high bit of each byte that it takes below zero, and ^word rules out those that had it.
	// Its borrow can spoil only the later bytes.
	quotes := (word ^ lowBits*'"') - lowBits
	backslashes := (word ^ lowBits*'\\') - lowBits
	controls := word - lowBits*' '
	return bits.TrailingZeros64((quotes|backslashes|controls)&^word&highBits) / 8
}

// wordAt pads the end of data with zeros, which end a string as a fault.
func wordAt(data []byte, at int) uint64 {
	if at+wordSize <= len(data) {
		return binary.LittleEndian.Uint64(data[at:])
	}

	var padded [wordSize]byte
	copy(padded[:], data[at:])
	return binary.LittleEndian.Uint64(padded[:])
}

// plainEnd returns where the next quote, backslash or control character is, or the end of data.
func plainEnd(data []byte, at int) int {
	for {
		if count := plainBytes(wordAt(data, at)); count < wordSize {
			return at + count
		}
		at += wordSize
	}
}

// escaped has what each letter after a backslash stands for, but for the u of a code point.
var escaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// skipString passes over the string whose quote is the very next byte.
func (s *scanner) skipString() bool {
	data := s.data
	for at := s.at + 1; ; {
		at = plainEnd(data, at)
		rest := data[at:]

		switch {
		case len(rest) >= 2 && rest[0] == '\\' && escaped[rest[1]] != 0:
			at += 2
		case len(rest) >= 1 && rest[0] == '"':
			s.at = at + 1
			return true
		case startsWithCodePoint(rest):
			at += len(`\u0000`)
		default:
			return false
		}
	}
}

func startsWithCodePoint(text []byte) bool {
	if len(text) < len(`\u0000`) || text[0] != '\\' || text[1] != 'u' {
		return false
	}

	for _, c := range text[2:6] {
		isHex := isDigit(c) || ('a' <= c && c <= 'f') || ('A' <= c && c <= 'F')
		if !isHex {
			return false
		}
	}
	return true
}

// text returns the next string.
func (s *scanner) text() (string, bool) {
	start := s.at
	text, ok := s.unquote()
	if ok && !utf8.Valid(text) {
		text, ok = s.unquoteByLibrary(start)
	}
	return string(text), ok
}

// unquote returns the bytes of the next string, which are valid until it is called again.
func (s *scanner) unquote() ([]byte, bool) {
	if s.peek() != '"' {
		return nil, false
	}

	// Names and most short values have no escape, and need no copy.
	start := s.at + 1
	if end := plainEnd(s.data, start); end < len(s.data) && s.data[end] == '"' {
		s.at = end + 1
		return s.data[start:end], true
	}
	return s.unescape()
}

func (s *scanner) unescape() ([]byte, bool) {
	data := s.data

	// The string is no longer than the rest of the data, and the last word that is copied may reach beyond it.
	s.unquoted = slices.Grow(s.unquoted[:0], len(data)-s.at+wordSize)
	out := s.unquoted[:cap(s.unquoted)]

	length := 0
	for at := s.at + 1; ; {
		// A whole word is copied, and what it has beyond its plain bytes is overwritten next.
		word := wordAt(data, at)
		binary.LittleEndian.PutUint64(out[length:], word)
		count := plainBytes(word)
		if count == wordSize {
			at += wordSize
			length += wordSize
			continue
		}
		at += count
		length += count

		switch rest := data[at:]; {
		case len(rest) >= 2 && rest[0] == '\\' && escaped[rest[1]] != 0:
			out[length] = escaped[rest[1]]
			length++
			at += 2
		case len(rest) >= 1 && rest[0] == '"':
			s.at = at + 1
			return out[:length], true
		default:
			return s.unquoteByLibrary(s.at)
		}
	}
}

// unquoteByLibrary reads a string again from its start, for its code points or for bytes that are not UTF-8.
func (s *scanner) unquoteByLibrary(start int) ([]byte, bool) {
	s.at = start
	quoted, ok := s.value()
	if !ok {
		return nil, false
	}

	// The string is well formed, so an error only says that U+FFFD has replaced something.
	s.unquoted, _ = jsontext.AppendUnquote(s.unquoted[:0], quoted)
	return s.unquoted, true
}
