package main

import (
	"slices"
	"testing"

	"provenance/internal/diagnose/rank"
)

func TestFittingRaisesTheClueOfGuiltyLines(t *testing.T) {
	helpful := slices.Index(rank.ClueNames[:], "condition")
	misleading := slices.Index(rank.ClueNames[:], "sibling")
	guilty := lines{count: 1}
	guilty.clues[helpful] = 1
	innocent := lines{count: 3}
	innocent.clues[misleading] = 1

	one := example{commits: [][]lines{{innocent}, {guilty}}, guilty: 1}
	weights := bestWeights(slices.Repeat([]example{one}, 50))

	if shares := one.shares(&weights); shares[1] < shares[0] {
		t.Errorf("the shares are %v", shares)
	}
	if weights[misleading] < 0 {
		t.Errorf("sibling changed its sign: %v", weights[misleading])
	}
}
