package main

import (
	"math"
	"slices"

	"provenance/internal/diagnose/rank"
)

const (
	// priorStrength draws the weights back to their prior.
	priorStrength = 2
	// unexplainedShare is that of the cases in which no clue can help.
	// Allowing for them keeps a few from bending the weights.
	unexplainedShare = 0.05
	// A project with more than fullWeightCases counts less for each, and a planted case less than a real one.
	fullWeightCases = 8
	plantedWeight   = 0.3
)

// bestWeights makes the guilty commits as likely as it can, by gradient descent with Adam's step sizes.
// No weight may take the opposite sign to its prior.
func bestWeights(examples []example) rank.Clues {
	const steps = 150
	caseWeights := caseWeightsOf(examples)
	weights := rank.Prior

	var momentum, scale rank.Clues
	for step := 1.0; step <= steps; step++ {
		var slope rank.Clues
		for i, e := range examples {
			e.addSlope(&slope, &weights, caseWeights[i])
		}

		rate := 0.1 * (1 - step/(steps+1))
		for i, prior := range rank.Prior {
			if slices.Contains(rank.Unfitted, i) {
				continue
			}
			slope[i] -= priorStrength * (weights[i] - prior)
			momentum[i] = 0.8*momentum[i] + 0.2*slope[i]
			scale[i] = 0.95*scale[i] + 0.05*slope[i]*slope[i]

			weights[i] += rate * momentum[i] / (math.Sqrt(scale[i]) + 1e-9)
			if weights[i]*prior < 0 {
				weights[i] = 0
			}
		}
	}
	return weights
}

func caseWeightsOf(examples []example) []float64 {
	counts := map[string]float64{}
	for _, e := range examples {
		counts[e.project]++
	}

	var caseWeights []float64
	for _, e := range examples {
		if e.isPlanted {
			caseWeights = append(caseWeights, plantedWeight)
		} else {
			caseWeights = append(caseWeights, min(1, math.Sqrt(fullWeightCases/counts[e.project])))
		}
	}
	return caseWeights
}

func (l *lines) likelihood(weights *rank.Clues) float64 {
	var sum float64
	for i, clue := range &l.clues {
		sum += weights[i] * float64(clue)
	}
	return l.count * math.Exp(sum)
}

// shares returns each commit's share of the suspicion, if the cause is in the range.
func (e example) shares(weights *rank.Clues) []float64 {
	shares := make([]float64, len(e.commits))
	total := math.SmallestNonzeroFloat64
	for i, commit := range e.commits {
		for j := range commit {
			shares[i] += commit[j].likelihood(weights)
		}
		total += shares[i]
	}

	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// addSlope adds how the log of the guilty commit's share changes with each weight: the mean clues of its
// lines, less those of all lines.
func (e example) addSlope(slope, weights *rank.Clues, caseWeight float64) {
	var all, guilty weightedSum
	for i, commit := range e.commits {
		for j := range commit {
			likelihood := commit[j].likelihood(weights)
			all.add(&commit[j], likelihood)
			if i == e.guilty {
				guilty.add(&commit[j], likelihood)
			}
		}
	}
	if guilty.weight == 0 {
		return // a merge has no lines
	}

	// A case counts as far as its clues, and not chance, explain the guilty commit.
	byClues := (1 - unexplainedShare) * guilty.weight / all.weight
	trust := byClues / (byClues + unexplainedShare/float64(len(e.commits)))
	for i := range slope {
		slope[i] += caseWeight * trust * (guilty.clues[i]/guilty.weight - all.clues[i]/all.weight)
	}
}

type weightedSum struct {
	clues  rank.Clues
	weight float64
}

func (s *weightedSum) add(l *lines, weight float64) {
	s.weight += weight
	for i, clue := range &l.clues {
		s.clues[i] += weight * float64(clue)
	}
}
