package redact

import (
	"math"
	"slices"
	"strings"
)

// This file judges names and values by how they look.

const (
	secretWords = " pass pw pwd secret secrets token key salt pepper credential credentials creds auth dsn cookie" +
		" signature seed mnemonic pin pat webhook "
	// secretEndings also end a word, as in PGPASSWORD.
	secretEndings = "password passwd passphrase secret token apikey"
	// ordinaryEndings are the last words of names that say something about a secret, or have nothing to do with one.
	ordinaryEndings = " id ids name names user username email file path dir directory home root host hostname port sock" +
		" env type kind mode level version sha commit hash digest checksum branch ref region model lang locale tz term shell" +
		" ttl timeout expiry length size count limit header method provider algorithm prefix alias endpoint" +
		" gopath goroot pythonpath tmpdir oldpwd editor ci enabled disabled required "
	// publicWords make a key, or a token, no secret.
	publicWords = " public pub publishable primary foreign natural sort partition cache bucket schema sequence idx hot" +
		" csrf author authors "
)

// wordsOf splits DB_PASSWORD, db.password and dbPassword alike, into small letters.
func wordsOf(name string) []string {
	var words []string
	start := 0
	for i := 0; i <= len(name); i++ {
		isLetter := i < len(name) && (classOf(name[i]) == lower || classOf(name[i]) == upper)
		startsWord := isLetter && i > start && classOf(name[i]) == upper && classOf(name[i-1]) == lower
		if isLetter && !startsWord {
			continue
		}

		if i > start {
			words = append(words, strings.ToLower(name[start:i]))
		}
		if start = i; !isLetter {
			start++
		}
	}
	return words
}

// isOrdinaryName reports whether a name says that its value is no secret.
func isOrdinaryName(name string) bool {
	words := wordsOf(name)
	if len(words) == 0 {
		return false
	}

	last := words[len(words)-1]
	isPublic := len(words) > 1 && isAmong(" key token ", last) && isAmong(publicWords, words[len(words)-2])
	return name == "PWD" || isPublic || isAmong(ordinaryEndings, last)
}

// isSecretName reports whether a name says that its value is a secret.
func isSecretName(name string) bool {
	return !isOrdinaryName(name) && slices.ContainsFunc(wordsOf(name), func(word string) bool {
		for ending := range strings.FieldsSeq(secretEndings) {
			if strings.HasSuffix(word, ending) {
				return true
			}
		}
		return isAmong(secretWords, word)
	})
}

// looksRandom tells a generated value from words, versions and dates, by how often it changes
// between small letters, capitals and digits.
func looksRandom(value string) bool {
	const minLength, minRun, lengthPerChange = 12, 8, 5

	length, changes, run, longestRun := 0, 0, 0, 0
	previous := other
	for i := range len(value) {
		current := classOf(value[i])
		if current == other {
			run = 0
		} else {
			length++
			run++
		}
		longestRun = max(longestRun, run)

		// A capital that starts a word of three letters or more counts only half.
		startsWord := current == upper && i+2 < len(value) && classOf(value[i+1]) == lower && classOf(value[i+2]) == lower
		isChange := run > 1 && current != previous && (previous != upper || current != lower)
		switch {
		case isChange && startsWord:
			changes++
		case isChange:
			changes += 2
		}
		previous = current
	}
	return length >= minLength && longestRun >= minRun && changes*lengthPerChange >= 2*length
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
			counts[text[i]] = 0
		}
	}
	return bits
}
