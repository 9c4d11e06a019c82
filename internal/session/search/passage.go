package search

import (
	"math"
	"strconv"
	"strings"

	"provenance/transcript"
)

// Sessions are ranked by BM25 over their passages. A passage is a request with all that answered it,
// or a title. The index holds each stem's share of the score ready-made, as a digit in front of it, so a
// query only adds up lists of ids. FTS5's own bm25 takes seconds for words that are in most passages.

const (
	// A passage's id is its session's number, followed by passageBits for its place. The title's is 0.
	passageBits = 6
	maxPassages = 1<<passageBits - 1
	maxImpact   = 9
)

// weights say how much a word counts in each part. People remember what they asked.
var weights = map[Part]float64{InPrompt: 3, InReply: 1, InReasoning: 0.5, InCommand: 1, InEdit: 0.5}

// passage is a stretch of steps, with the weighted count of each stem.
type passage struct {
	firstSeq, lastSeq int64
	start, end        int64
	counts            map[string]float64
	length            float64
}

func newPassage() *passage { return &passage{counts: map[string]float64{}} }

func (p *passage) addText(known stemmer, text string, weight float64) {
	for word := range wordsOf(text) {
		for _, stem := range known.stemsOf(word) {
			p.counts[stem] += weight
			p.length += weight
		}
	}
}

func (p *passage) addStep(known stemmer, event transcript.Event) {
	p.merge(&passage{firstSeq: event.Seq, lastSeq: event.Seq, start: event.Time, end: event.Time})
	for _, field := range fieldsOf(event) {
		weight := weights[field.part]
		if event.Copied {
			weight /= 4 // the session that a fork copied comes first
		}
		p.addText(known, field.text, weight)
	}
}

// merge takes in the passage that follows.
func (p *passage) merge(next *passage) {
	if p.firstSeq == 0 {
		p.firstSeq, p.start = next.firstSeq, next.start
	}
	p.lastSeq = next.lastSeq
	p.start, p.end = min(p.start, next.start), max(p.end, next.end)

	p.length += next.length
	for stem, count := range next.counts {
		p.counts[stem] += count
	}
}

// withinLimit joins neighbours until a session has no more than maxPassages.
func withinLimit(passages []*passage) (joined []*passage) {
	size := (len(passages) + maxPassages - 1) / maxPassages
	for i, next := range passages {
		if i%size == 0 {
			joined = append(joined, next)
		} else {
			joined[len(joined)-1].merge(next)
		}
	}
	return joined
}

// tokens returns what the index is given of a passage.
func (p *passage) tokens() string {
	// These are BM25's k1 and b. k1 is higher than for web pages, since a session repeats its subject many
	// times. The usual length is fixed, so that no passage depends on the others.
	const saturation, lengthShare, usualLength = 3, 0.75, 800

	damping := saturation * (1 - lengthShare + lengthShare*p.length/usualLength)
	var tokens strings.Builder
	for stem, count := range p.counts {
		impact := max(int(math.Round(maxImpact*count/(count+damping))), 1)
		tokens.WriteString(tokenOf(stem, impact) + " ")
	}
	return tokens.String()
}

func tokenOf(stem string, impact int) string { return strconv.Itoa(impact) + stem }
