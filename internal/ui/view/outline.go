package view

import (
	"context"
	"slices"

	"provenance/internal/base/parallel"
	"provenance/resolver"
	"provenance/transcript"
)

// outline is as much of a session as it takes to draw, count and filter its steps. It is not redacted.
type outline struct {
	Member
	steps []outlinedStep
	// problem is why the transcript could not be read to its end.
	problem string
}

// outlinedStep has no output, and no text at all unless a timeline would name it.
type outlinedStep struct {
	Step
	// edited are the paths that it edits, relative to the session's directory.
	edited []string
}

// outlinesOf reads some sessions of a tree, on every core.
func (r Reader) outlinesOf(ctx context.Context, tree resolver.Tree, members []Member, flags map[StepKey]Flag) []outline {
	store := r.Gate.StoreOf(tree)
	outlines := make([]outline, len(members))

	// Each outline has its own problem, and the caller knows when ctx has ended.
	_ = parallel.Each(ctx, members, func(i int, member Member) error {
		outlines[i].Member = member
		for event, err := range store.Events(ctx, member.Session.ID) {
			if err != nil {
				outlines[i].problem = err.Error()
				break
			}

			step := r.stepOf(event, flags[StepKey{member.Session.ID, event.Seq}])
			edited := EditedPaths(event, member.Session.Location.Directory)
			outlines[i].steps = append(outlines[i].steps, outlinedStep{step.withoutBulk(), edited})
		}
		return nil
	})
	return outlines
}

func (s Step) withoutBulk() Step {
	if s.Mark == "" {
		s.Event = transcript.Event{Seq: s.Seq, Time: s.Time, Failed: s.Failed}
	}

	s.Output, s.Reasoning, s.Edits = "", "", slices.Clone(s.Edits)
	for i := range s.Edits {
		s.Edits[i].Old, s.Edits[i].New = "", ""
	}
	return s
}
