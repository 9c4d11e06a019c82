package redact

import (
	"math"
	"slices"
	"strings"

	"provenance/internal/base/words"
)

// This file judges names and values by how they look.

const (
	secretWords = " pass pw pwd secret secrets token key salt pepper credential credentials creds auth dsn cookie" +
		" signature seed mnemonic pin pat webhook "
	// secretEndings also end a word, as in PGPASSWORD.
	secretEndings = "password passwd passphrase secret token apikey"
	// ordinaryEndings are the last words of names that say something about a secret, or have nothing to do with one.
	ordinaryEndings = " id ids name names user username email file path dir directory home root host hostname" +
		" port sock env type kind mode level version sha commit hash digest checksum branch ref region model" +
		" lang locale tz term shell" +
		" ttl timeout expiry length size count limit header method provider algorithm prefix alias endpoint" +
		" gopath goroot pythonpath tmpdir oldpwd editor ci enabled disabled required "
	// publicWords make a key, or a token, no secret.
	publicWords = " public pub publishable primary foreign natural sort partition cache bucket schema sequence" +
		" idx hot csrf author authors "
)

// wordsOf splits DB_PASSWORD, db.password and dbPassword alike, into small letters.
func wordsOf(name string) []string {
	var words []string
	start := 0
	for i := 0; i <= len(name); i++ {
		isBreak := i == len(name) || !isLetter(name[i])
		isHump := !isBreak && i > start && classOf(name[i]) == upper && classOf(name[i-1]) == lower
		if !isBreak && !isHump {
			continue
		}

		if i > start {
			words = append(words, strings.ToLower(name[start:i]))
		}
		start = i
		if isBreak {
			start++
		}
	}
	return words
}

// isOrdinaryName reports whether a name says that its value is no secret.
func isOrdinaryName(name string) bool {
	parts := wordsOf(name)
	if len(parts) == 0 {
		return false
	}

	last := parts[len(parts)-1]
	isPublic := len(parts) > 1 && words.Has("key token", last) && words.Has(publicWords, parts[len(parts)-2])
	return name == "PWD" || isPublic || words.Has(ordinaryEndings, last)
}

// isSecretName reports whether a name says that its value is a secret.
func isSecretName(name string) bool {
	return !isOrdinaryName(name) && slices.ContainsFunc(wordsOf(name), isSecretWord)
}

func isSecretWord(word string) bool {
	for ending := range strings.FieldsSeq(secretEndings) {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return words.Has(secretWords, word)
}

// looksRandom tells a generated value from words, versions and dates, by how often it changes
// between small letters, capitals and digits.
func looksRandom(value string) bool {
	const minLength, minRun, lengthPerChange = 12, 8, 5

	// A run is letters and digits with nothing between them.
	var length, run, longestRun, halfChanges int
	for i := range len(value) {
		if classOf(value[i]) == other {
			run = 0
			continue
		}

		length++
		run++
		longestRun = max(longestRun, run)
		if run > 1 {
			halfChanges += halfChangesAt(value, i)
		}
	}

	changesOften := halfChanges*lengthPerChange >= 2*length
	return length >= minLength && longestRun >= minRun && changesOften
}

// halfChangesAt weighs the step to a character from the one before. Those that words make too count less.
func halfChangesAt(value string, i int) int {
	previous, current := classOf(value[i-1]), classOf(value[i])
	isSmall := func(at int) bool { return at < len(value) && classOf(value[at]) == lower }

	switch {
	case current == previous:
		return 0
	case previous == upper && current == lower:
		return 0 // a word goes on after its capital
	case current == upper && isSmall(i+1) && isSmall(i+2):
		return 1 // a word of three letters or more starts
	default:
		return 2
	}
}

// entropy is Shannon's, in bits a byte.
func entropy(text string) float64 {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}

	bits := 0.0
	for i := range len(text) {
		if count := counts[text[i]]; count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
			counts[text[i]] = 0 // each byte is summed once
		}
	}
	return bits
}
