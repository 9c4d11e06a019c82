//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"
)

// A subagent commits and pushes in one call, so the snapshot is taken while that call runs.
// Then CI, which has a shallow clone and no transcript, finds the call.
func TestPushAndShowInFreshClone(t *testing.T) {
	const prompt, ship = "Get the coupons out today.", "Add the coupons, commit and push."
	each(t, []agent{omp18, opencode2, claudeCode}, func(t *testing.T, a agent) {
		s := withAgents(t, plays{
			prompt: {spawn(task{name: "Ship", prompt: ship})},
			ship:   {shell("echo ten >coupons.txt && git add . && git commit -m 'coupon work' && git push"), finish("The coupons are out.")},
		}, a)
		s.sh("git init --bare ~/origin.git && git remote add origin ~/origin.git && git push -u origin main")
		s.run("provenance", "share", "enable")
		root := s.start(a, prompt)

		ci := newSandbox(t)
		ci.run("git", "clone", "--depth=1", "file://"+s.home+"/origin.git", "../clone")
		ci.repo = filepath.Join(ci.home, "clone")
		links, want := ci.show("coupon work"), s.childAsked(root.id, ship)
		if len(links) != 1 || links[0].Root.ID != root.id || len(links[0].Children) != 1 || links[0].MadeBy != s.show("coupon work")[0].MadeBy || links[0].MadeBy.SessionID != want {
			t.Errorf("in the clone, show gives %+v, want %s with its child %s as the maker", links, root.id, want)
		}
	})
}
