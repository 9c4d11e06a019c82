package rank

import (
	"maps"
	"math"
	"slices"
)

// A vocabulary gives words their worth as clues.
type vocabulary map[string]float64

func (v vocabulary) worth(words []string) (sum float64) {
	for _, word := range words {
		sum += v[word]
	}
	return sum
}

// addWords counts a word for more if few units have it, and few of the tests that passed.
func (e *evidence) addWords() {
	e.outputWords = vocabulary{}
	e.testWords = vocabulary{}
	titled := vocabulary{}
	inBody := vocabulary{}
	named := vocabulary{}

	for _, s := range e.failures {
		add := func(words []string, to ...vocabulary) {
			for _, word := range words {
				worth := e.importance[s] * math.Pow(e.rarity(word), 2) / math.Sqrt(1+e.passing.using[word])
				for _, v := range to {
					v[word] += worth
				}
			}
		}

		add(s.words, e.outputWords)
		add(s.titleWords, titled, e.testWords)
		if s.test != nil {
			add(s.test.words, inBody, e.testWords)
		}
		for _, word := range s.nameWords {
			named[word] += e.importance[s]
		}
	}

	e.addShared(unitWords, e.outputWords)
	e.addShared(titleWords, titled)
	e.addShared(bodyWords, inBody)
	for i, u := range e.units {
		e.ofUnits[i][nameWords] = math.Log1p(e.testWords.worth(u.nameWords) + e.outputWords.worth(u.nameWords))
	}

	query := maps.Clone(e.testWords)
	for word, worth := range e.outputWords {
		query[word] += worth
	}
	e.addDiffLikeness(query)
	e.addFileLikeness(query, named)
}

// addShared sets a clue of each unit to the worth of the words that it has.
func (e *evidence) addShared(clue int, words vocabulary) {
	sums := make([]float64, len(e.units))
	// The order keeps the rounding the same on every run.
	for _, word := range slices.Sorted(maps.Keys(words)) {
		for _, u := range e.unitsWith[word] {
			sums[u.index] += words[word]
		}
	}

	for i, sum := range sums {
		e.ofUnits[i][clue] = math.Log1p(sum)
	}
}

// addDiffLikeness compares each commit's code with the failure. A word counts more if the other commits lack it.
func (e *evidence) addDiffLikeness(query vocabulary) {
	e.diffs = make([]float64, len(e.commits))
	for _, word := range slices.Sorted(maps.Keys(query)) {
		var having []commit
		for _, c := range e.commits {
			if c.codeWords[word] > 0 {
				having = append(having, c)
			}
		}

		for _, c := range having {
			rarity := math.Log1p(float64(len(e.commits)) / float64(len(having)))
			count := float64(c.codeWords[word])
			// A word counts less with each repeat, and less in a large diff.
			e.diffs[c.index] += query[word] * rarity * count / (count + 0.5 + float64(len(c.codeWords))/100)
		}
	}

	// The best gets nearly 1, unless all are poor.
	best := slices.Max(e.diffs) + 0.1
	for i := range e.diffs {
		e.diffs[i] /= best
	}
}

// addFileLikeness compares whole files with the failure, as a search engine would.
func (e *evidence) addFileLikeness(query, named vocabulary) {
	likeness := map[*source]float64{}
	for _, word := range slices.Sorted(maps.Keys(query)) {
		counts := map[*source]float64{}
		for _, u := range e.unitsWith[word] {
			counts[u.source]++
		}

		for file, count := range counts {
			// A word counts less with each repeat, and less in a long file.
			likeness[file] += query[word] * count / (count + 1 + float64(len(file.units))/40)
		}
	}

	best := 0.1
	for _, score := range likeness {
		best = max(best, score)
	}

	for _, file := range e.sources {
		// These give the share of the file's name that the tests' names have too.
		var shared, all float64
		for _, word := range file.whole.nameWords {
			shared += named[word] * e.rarity(word)
			all += e.rarity(word)
		}

		for _, u := range file.units {
			e.ofUnits[u.index][fileLikeness] = likeness[file] / best
			e.ofUnits[u.index][fileNameWords] = shared / (all + 0.1)
		}
	}
}
