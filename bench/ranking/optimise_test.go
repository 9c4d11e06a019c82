package main

import (
	"os"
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

func TestTheStoredCluesGiveTheWeights(t *testing.T) {
	if testing.Short() {
		t.Skip("fitting takes some seconds")
	}
	examples, err := readExamples("clues.json.zst")
	if err != nil {
		t.Fatal(err)
	}

	fitted, err := weightsFile(bestWeights(examples))
	if err != nil {
		t.Fatal(err)
	}
	if built, err := os.ReadFile("../../internal/diagnose/rank/weights.go"); string(built) != string(fitted) {
		t.Errorf("weights.go is not what fitting gives (%v):\n%s", err, fitted)
	}
}
