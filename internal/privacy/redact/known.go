package redact

import (
	"encoding/base64"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// minValueLength keeps ports, flags and short words from being taken for secrets.
const minValueLength = 6

// valueSet finds any of many values in a text.
type valueSet struct {
	all map[string]bool
	// lengths has, by the first bytes of a value, how long the values are that start so.
	lengths map[string][]int
	// mayStart says of a hash of some bytes whether a value may start so. It is many times quicker to ask than lengths.
	mayStart *[1 << startHashBits]bool
}

const startHashBits = 14

// startHash mixes some of the first minValueLength bytes of a text.
func startHash(text string) uint64 {
	const golden = 0x9E3779B97F4A7C15
	return (uint64(text[0]) | uint64(text[1])<<8 | uint64(text[2])<<16 | uint64(text[4])<<24 | uint64(text[5])<<32) * golden >> (64 - startHashBits)
}

func newValueSet() valueSet {
	return valueSet{map[string]bool{}, map[string][]int{}, new([1 << startHashBits]bool)}
}

func (s valueSet) clone() valueSet {
	return valueSet{maps.Clone(s.all), maps.Clone(s.lengths), new(*s.mayStart)}
}

// add takes a value in the forms in which programs pass it on.
func (s valueSet) add(value string) {
	escaped := strings.ReplaceAll(strings.ReplaceAll(value, `\`, `\\`), `"`, `\"`)
	encoded := base64.RawStdEncoding.EncodeToString([]byte(value))

	for _, form := range []string{value, escaped, url.QueryEscape(value), encoded} {
		s.addForm(form)
	}
}

func (s valueSet) addForm(form string) {
	s.all[form] = true

	start := form[:minValueLength]
	s.mayStart[startHash(start)] = true
	if lengths := s.lengths[start]; !slices.Contains(lengths, len(form)) {
		s.lengths[start] = append(slices.Clip(lengths), len(form)) // a clone of the set shares the old list
	}
}

var knownValue = &rule{id: "known-value"}

func (s valueSet) find(text string) []secret {
	if len(s.all) == 0 {
		return nil
	}

	var secrets []secret
	for i := 0; i+minValueLength <= len(text); i++ {
		if !s.mayStart[startHash(text[i:])] {
			continue
		}
		for _, length := range s.lengths[text[i:i+minValueLength]] {
			if i+length <= len(text) && s.all[text[i:i+length]] {
				secrets = append(secrets, secret{span{i, i + length}, knownValue})
			}
		}
	}
	return secrets
}
