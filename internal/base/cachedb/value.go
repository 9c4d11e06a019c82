package cachedb

import (
	"bytes"

	"github.com/vmihailenco/msgpack/v5"
)

// Values are MessagePack, with fields by position and each string once. That is a third of the size of JSON,
// and keeps text that is not UTF-8. So the cache of a type needs a new name whenever the type's fields change.

// NewEntry returns an entry with the exported fields of value, but for those tagged `msgpack:"-"`.
func NewEntry(name, kind string, key int64, value any) Entry {
	var encoded bytes.Buffer
	encoder := msgpack.NewEncoder(&encoded)
	encoder.UseArrayEncodedStructs(true)
	encoder.UseCompactInts(true)
	encoder.UseCompactFloats(true)
	encoder.UseInternedStrings(true)
	_ = encoder.Encode(value) // half a value is not decoded, and so is worked out again
	return Entry{Name: name, Kind: kind, Key: key, Value: encoded.Bytes()}
}

// Decode reports whether the entry, which may be zero, has a value for the key.
func (e Entry) Decode(key int64, value any) bool {
	decoder := msgpack.NewDecoder(bytes.NewReader(e.Value))
	decoder.UseInternedStrings(true)
	return e.Key == key && decoder.Decode(value) == nil
}
