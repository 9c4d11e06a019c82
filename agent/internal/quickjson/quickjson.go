// Package quickjson decodes JSON as JavaScript writes it, lone surrogates and repeated names included.
//
// Decoding is most of the work of reading a transcript, so this package has a short cut for what transcripts are
// made of: well-formed structs, lists, strings and whole numbers. It leaves all else to the JSON library, and so
// gives the library's results and the library's errors.
package quickjson

import (
	"reflect"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Options are those with which the library is used.
var Options = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// TextTaker is a type that may be written as a string, among other ways. It needs an UnmarshalJSONFrom as well.
// That must hand a string to TakeText, and, if the type is a slice or an int64, read a list or an integer plainly.
type TextTaker interface {
	TakeText(text string) error
}

// Unmarshal decodes data into what value points to, whose type must not contain itself.
func Unmarshal(data []byte, value any) error {
	if takeShortCut(data, value) {
		return nil
	}

	// The library writes again whatever the short cut has written, and then goes on or finds the fault.
	return json.Unmarshal(data, value, Options)
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

func takeShortCut(data []byte, value any) bool {
	s := scanners.Get().(*scanner)
	defer scanners.Put(s)
	s.reset(data)
	defer s.reset(nil) // the pool must not keep data alive

	target := reflect.ValueOf(value).Elem()
	return decoderFor(target.Type())(s, target) && s.atEnd()
}
