// Package reason finds the passages of a transcript that say why some code was written.
//
// It calls no model. It looks in three places: at what set the edit off, at the agent's words before
// the edit, and at its summary afterwards. In each it takes the sentence that shares most with the
// code, and prefers one that is near the edit and gives a cause.
package reason

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"provenance/internal/session/activity"
)

// Kind says whose words a quote has.
type Kind string

// The kinds of quote.
const (
	Prompt    Kind = "prompt"
	Reply     Kind = "reply"
	Reasoning Kind = "reasoning"
	Output    Kind = "output"
)

// Quote is text that stands word for word in a step, with … where some is left out.
type Quote struct {
	SessionID string `json:"sessionID"`
	Seq       int64  `json:"seq"`
	Kind      Kind   `json:"kind"`
	Text      string `json:"text"`
	// Source says more closely where it stands.
	Source activity.Source `json:"-"`
}

// Subject is the code that is asked about.
type Subject struct {
	Edit *activity.Edit
	// Lines are those that are asked about. Without any, it is the edit as a whole.
	Lines []string
}

// Talk is the passages of one session.
type Talk struct {
	SessionID string
	Passages  []activity.Passage
}

// role is the part that a passage can play in a reason. A reason has at most one quote for each.
type role int

const (
	trigger role = iota
	explanation
	summary
)

// candidate is a passage near the edit.
type candidate struct {
	activity.Passage
	sessionID string
	role      role
	// nearness is 1 for the passage next to the edit, and falls with each step and each turn between.
	nearness  float64
	sentences []sentence
}

// leastScore is what one rare word of the line, in a plain sentence near the edit, comes to.
const leastScore = 1.5

// For returns up to three quotes, best first. talks has the edit's own session first, and then those above it.
func For(subject Subject, talks []Talk) []Quote {
	terms := termsOf(subject)
	var candidates []candidate
	for i, talk := range talks {
		candidates = append(candidates, terms.around(subject.Edit.Step, talk, math.Pow(0.7, float64(i)))...)
	}
	terms.discountCommon(candidates)

	type choice struct {
		*candidate
		at    int
		score float64
	}
	var best [summary + 1]choice
	for i := range candidates {
		c := &candidates[i]
		for at, s := range c.sentences {
			if score := c.nearness * terms.score(s, c, best[c.role].score/c.nearness); score > best[c.role].score {
				best[c.role] = choice{c, at, score}
			}
		}
	}

	choices := best[:]
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.score, a.score) })

	var quotes []Quote
	for i, c := range choices {
		if isWeak := c.score < leastScore || c.score < choices[0].score/2.5; c.candidate == nil || (isWeak && (i > 0 || c.score < leastScore/3)) {
			break
		}

		quote := Quote{SessionID: c.sessionID, Seq: c.Seq, Kind: kindOf(c.Source), Source: c.Source, Text: c.quoted(c.at, terms)}
		if !slices.ContainsFunc(quotes, func(other Quote) bool { return strings.Contains(other.Text, quote.Text) }) {
			quotes = append(quotes, quote)
		}
	}
	return quotes
}

func kindOf(source activity.Source) Kind {
	switch source {
	case activity.Asked:
		return Prompt
	case activity.Reasoned:
		return Reasoning
	case activity.Failure, activity.Reviewed:
		return Output
	default:
		return Reply
	}
}

// The reach of the search, counted from the edit.
const (
	turnsBack       = 3
	passagesBack    = 60
	passagesForward = 200
	// shownPrompt is the length of a prompt that a report shows whole, so that no part of it needs quoting.
	shownPrompt = 280
)

// around returns the passages of a talk that lie near a step.
func (t terms) around(step activity.Step, talk Talk, weight float64) (candidates []candidate) {
	after := slices.IndexFunc(talk.Passages, func(p activity.Passage) bool {
		if talk.SessionID == step.Session.ID {
			return p.Seq > step.Seq
		}
		return p.Time > step.Time
	})
	if after < 0 {
		after = len(talk.Passages)
	}
	add := func(p activity.Passage, r role, nearness float64) {
		candidates = append(candidates, candidate{p, talk.SessionID, r, weight * nearness, t.sentencesOf(p)})
	}

	// A short prompt, such as "do 1 and 2", takes up what the reply before it proposed.
	turns, takesUpReply := 0, false
	for i := after - 1; i >= 0 && turns < turnsBack; i-- {
		p, distance := talk.Passages[i], float64(after-1-i)
		ofTurn := math.Pow(0.7, float64(turns))

		switch isFar := distance > passagesBack; {
		case p.Source == activity.Asked:
			if turns, takesUpReply = turns+1, len(p.Text) <= shownPrompt; !takesUpReply {
				add(p, trigger, 0.9*ofTurn)
			}
			if !takesUpReply && turns == 1 {
				candidates[len(candidates)-1].dropStart()
			}
		case p.Source == activity.Said && takesUpReply:
			add(p, trigger, ofTurn/0.7)
			takesUpReply = false
		case p.Source == activity.Planned || p.Source == activity.Reviewed:
			add(p, trigger, 0.7*ofTurn)
		case isFar:
		case p.Source == activity.Failure:
			add(p, trigger, ofTurn/(1+distance/2))
		case p.Source == activity.Reasoned: // it also has the ideas that were dropped
			add(p, explanation, 0.8*ofTurn*(0.4+0.6/(1+distance/3)))
		default:
			add(p, explanation, ofTurn*(0.4+0.6/(1+distance/3)))
		}
	}

	// Of the words after the edit, the last reply of its turn is the one that sums up.
	rest := talk.Passages[after:min(after+passagesForward, len(talk.Passages))]
	if next := slices.IndexFunc(rest, func(p activity.Passage) bool { return p.Source == activity.Asked }); next >= 0 {
		rest = rest[:next]
	}
	for _, p := range slices.Backward(rest) {
		if p.Source == activity.Said {
			add(p, summary, 0.8)
			break
		}
	}
	return candidates
}
