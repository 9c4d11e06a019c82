// Package prompt judges what a prompt says by itself: "round tax per line" says what is wanted,
// while "yes", "commit this" and "implement the plan" do not.
// It knows English words, and goes by length otherwise.
package prompt

import (
	"slices"
	"strings"
	"unicode"

	"provenance/internal/base/words"
)

// These are words that a prompt may be made of without saying what is wanted.
const (
	fillers = " a ahead all also and any as both but can cool could do does everything fine first for go good " +
		"great hello hey hi i it just k let let's lets looks me now of ok okay on one please pls s so " +
		"sounds that the them then these thanks thank this those to too up us we with you your "
	answers = " agreed apply approve approved carry continue correct exactly fix implement keep going lgtm nah " +
		"no nope option options perfect proceed resume retry right second sure third try again y yea yeah " +
		"yep yes yup n "
	chores = " add amend branch change changes commit commits create git make merge message new open our pr " +
		"pull push rebase request ship stage staged work "
	// references point to what the agent has just proposed.
	references = " above approved begin execute implementation plan proposal proposed recommendation " +
		"recommendations start suggested suggestion suggestions "
)

// IsAnswer reports whether text only agrees, declines or chooses, as "yes please" and "do 1, 2 and 5" do.
func IsAnswer(text string) bool {
	return isMadeOf(text, fillers, answers)
}

// IsChore reports whether text only asks for finished work to be committed or pushed.
func IsChore(text string) bool {
	return !IsAnswer(text) && isMadeOf(text, fillers, answers, chores)
}

// IsBareCommand reports whether text is a slash command without arguments.
func IsBareCommand(text string) bool {
	name, isCommand := strings.CutPrefix(strings.TrimSpace(text), "/")
	return isCommand && !strings.ContainsAny(name, " \n/")
}

// SaysWhatIsWanted reports whether text can be understood without what came before it.
func SaysWhatIsWanted(text string) bool {
	return !IsBareCommand(text) && !isMadeOf(text, fillers, answers, chores, references)
}

func isMadeOf(text string, vocabularies ...string) bool {
	const longest = 120
	if len(text) > longest {
		return false
	}

	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isBreak) {
		hasWord := func(vocabulary string) bool { return words.Has(vocabulary, word) }

		// A lone letter is an option's label.
		if len(word) > 1 && !slices.ContainsFunc(vocabularies, hasWord) {
			return false
		}
	}
	return true
}
