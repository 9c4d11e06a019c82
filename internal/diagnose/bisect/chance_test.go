package bisect

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"provenance/internal/parse/cilog"
)

// simulate bisects a line of commits, on each of which the test fails at the given rate. It has failed in the
// checkout. Narrowing is left out: the parent then gets the repeats that a fix would get.
func simulate(t *testing.T, random *rand.Rand, length int, rateOn func(commit int) float64) (Finding, int) {
	g := newGraph(line(length), "")
	g.fork = length
	failure := cilog.Failure{Test: "TestCoin"}

	r := newRunner(Request{Command: []string{"test"}, Progress: func(Progress) {}})
	r.execute = func(_ context.Context, v version, _ []string, _ time.Duration) (*run, error) {
		if len(r.all) == 0 || random.Float64() < rateOn(max(slices.Index(g.ids, v.id), tip)) {
			return newRun(execution{exitCode: 1, Result: cilog.Result{Failures: []cilog.Failure{failure}}}), nil
		}
		return newRun(execution{}), nil
	}

	b := &bisection{graph: g, runner: r, testbed: &testbed{inPlace: true}, startsInCheckout: true}
	targets, err := b.reproduce(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}

	s := &search{graph: g, runner: r, target: targets[0], spareRuns: b.spareRuns}
	s.chances = g.chances(func(string) float64 { return 1 })
	s.findTest = func(context.Context, int) (*carriedTest, error) { return nil, nil }
	finding, _, err := s.verdict(t.Context(), func(context.Context, *search, int, *Finding) (int, error) { return 0, nil })
	if err != nil {
		t.Fatal(err)
	}
	return finding, len(r.all)
}

func TestARandomFailureIsSeldomBlamedOnACommit(t *testing.T) {
	if testing.Short() {
		t.Skip("it simulates 28,000 bisections")
	}
	random := rand.New(rand.NewPCG(1, 2))

	for _, length := range []int{1, 12} {
		for _, rate := range []float64{0.02, 0.1, 0.3, 3.0 / 7, 0.7} {
			// Low rates take many runs each, and are far from the worst.
			trials := 4000
			if rate < 0.2 {
				trials = 1000
			}

			blamed := 0
			for range trials {
				if finding, _ := simulate(t, random, length, func(int) float64 { return rate }); finding.SHA != "" {
					blamed++
				}
			}

			share := 100 * float64(blamed) / float64(trials)
			t.Logf("%d commits, failing at a rate of %.2f: %.2f%% blamed", length, rate, share)
			if share >= 1 {
				t.Error("that is not under 1%")
			}
		}
	}
}

func TestTheCommitThatMadeATestFlakyIsFound(t *testing.T) {
	const trials, length = 200, 20
	random := rand.New(rand.NewPCG(3, 4))

	for _, want := range []struct {
		rate  float64
		right int
	}{{0.3, 170}, {0.6, 190}} {
		var right, wrong, runs int
		for range trials {
			guilty := random.IntN(length)
			finding, used := simulate(t, random, length, func(commit int) float64 {
				if commit > guilty {
					return 0
				}
				return want.rate
			})

			runs += used
			if finding.SHA == line(length)[guilty].SHA {
				right++
			} else if finding.SHA != "" {
				wrong++
			}
		}

		t.Logf("at a rate of %.1f: %d of %d right and %d wrong, in %d runs each", want.rate, right, trials, wrong, runs/trials)
		if right < want.right || wrong > trials/100 {
			t.Errorf("want %d right, and at most 1%% wrong", want.right)
		}
	}
}
