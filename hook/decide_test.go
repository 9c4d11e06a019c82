package hook

import "testing"

func TestDecide(t *testing.T) {
	for name, test := range map[string]struct {
		state
		want decision
	}{
		"commit":                   {state{}, decision{fromNowhere, always}},
		"merge":                    {state{merging: true, prepared: true, bySequencer: true}, decision{fromNowhere, always}},
		"merge --squash":           {state{squashing: true}, decision{fromSquashMessage, always}},
		"revert, cherry-pick -n":   {state{prepared: true}, decision{fromMergeMessage, always}},
		"amend":                    {state{amending: true}, decision{fromHead, ifContentChanged}},
		"--fixup=reword:":          {state{rewording: true}, decision{fromNowhere, never}},
		"cherry-pick":              {state{picking: true, prepared: true}, decision{fromPicked, never}},
		"rebase: pick":             {state{rebasing: true, picking: true, prepared: true}, decision{fromPicked, never}},
		"rebase: conflict":         {state{rebasing: true, conflicted: true, prepared: true}, decision{fromStopped, never}},
		"rebase: fixup":            {state{rebasing: true, folding: true, amending: true, squashing: true}, decision{fromFolded, never}},
		"rebase: recreated merge":  {state{rebasing: true, merging: true, bySequencer: true}, decision{fromNowhere, never}},
		"rebase: merge at a break": {state{rebasing: true, merging: true, prepared: true}, decision{fromNowhere, always}},
		"rebase: amend at an edit": {state{rebasing: true, amending: true}, decision{fromHead, ifContentChanged}},
		"rebase: exec":             {state{rebasing: true}, decision{fromNowhere, always}},
		"after a finished rebase":  {state{conflicted: true, folding: true}, decision{fromNowhere, always}},
	} {
		if got := decide(test.state); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestNoReplayIsEverStamped(t *testing.T) {
	for bits := range 1 << 10 {
		on := func(bit int) bool { return bits>>bit&1 == 1 }
		s := state{on(0), on(1), on(2), on(3), on(4), on(5), on(6), on(7), on(8), on(9)}
		isReplay := s.picking || (s.rebasing && (s.folding || s.conflicted))

		if got := decide(s); isReplay && (got.stamp != never || got.carry == fromNowhere) {
			t.Errorf("%+v: got %+v", s, got)
		}
	}
}
