package bisect

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provenance/internal/git"
	"provenance/internal/testenv"
)

func TestTakingBackEveryPartGivesTheParent(t *testing.T) {
	dir := filepath.Join(testenv.Isolate(t), "shop")
	random := rand.New(rand.NewPCG(1, 2))
	lines := []string{"\n", "}\n", "return total\n", "return total + 1\n", "-- a/b\n", "++ c\n", "dos\r\n", "é\n"}

	for commit := range 2 {
		for file := range 100 {
			var text strings.Builder
			for range random.IntN(12) {
				text.WriteString(lines[random.IntN(len(lines))])
			}
			if random.IntN(4) == 0 {
				text.WriteString("no ending")
			}
			testenv.WriteFile(t, filepath.Join(dir, fmt.Sprintf("file \"%d\"", file+5*commit)), text.String())
		}
		testenv.Git(t, dir, "init", "-q")
		testenv.Git(t, dir, "add", ".")
		testenv.Git(t, dir, "commit", "-qm", "Change everything")
		testenv.Git(t, dir, "rm", "-rq", ".")
	}
	parent := testenv.Git(t, dir, "rev-parse", "HEAD^")
	commit := testenv.Git(t, dir, "rev-parse", "HEAD")

	history := git.NewHistory(dir, true)
	workspace, err := history.NewWorkspace(t.Context(), history.Repo)
	if err != nil {
		t.Fatal(err)
	}
	defer workspace.Close()

	hunks, err := partsOf(t.Context(), history.Repo, parent, commit)
	if err != nil {
		t.Fatal(err)
	}

	for name, parts := range map[string][]part{"hunks": hunks, "lines": linesOf(hunks)} {
		got, err := (&testbed{workspace: workspace}).without(version{id: commit}, parts)
		if want := testenv.Git(t, dir, "rev-parse", "HEAD^^{tree}"); got.id != want || err != nil {
			t.Errorf("without all %s, the tree is %s, want %s: %v", name, got.id, want, err)
		}
	}
}

func TestPartsThatShareAChangedNameStayTogether(t *testing.T) {
	// Each line is a hunk.
	file := &changedFile{
		before: []string{"func old() {", "\told()", "\trate = 19", "func tax() {", "\ttax()", "\tsum = rate"},
		after:  []string{"func new() {", "\tnew()", "\trate = 91", "func tax(c int) {", "\ttax(1)", "\tsum += rate"},
	}
	file.After.Path = "tax.go"
	var parts []part
	for i := range file.after {
		parts = append(parts, part{file: file, removed: span{i, i + 1}, added: span{i, i + 1}})
	}

	want := [][]part{parts[0:2], parts[2:3], parts[3:5], parts[5:6]}
	if got := groupByNames(parts); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("the groups are %v", got)
	}
}

func TestGoPartsThatNeedEachOtherAreSeenWithoutARun(t *testing.T) {
	file := &changedFile{}
	file.After.Path = "tax.go"
	var parts []part
	for i, pair := range [][2]string{
		{"package tax", "package tax"},
		{"", `import "math"`},
		{"func round(x int) int {", "func round(x, up int) int {"},
		{"return x }", "return x }"},
		{"func due() int {", "func due() int {"},
		{"", "most := math.MaxInt"},
		{"sum := 1", "sum := min(1, most)"},
		{"sum += 19", "sum += 91"},
		{"return round(sum) }", "return round(sum, 1) }"},
	} {
		file.before = append(file.before, pair[0]+"\n")
		file.after = append(file.after, pair[1]+"\n")
		parts = append(parts, part{file: file, removed: span{i, i + 1}, added: span{i, i + 1}})
	}

	check := newNameCheck(parts)
	for line, want := range map[int][]int{7: {7}, 6: {6, 5, 1}, 1: {1, 5, 6}, 8: {8, 2}} {
		var got []int
		for _, p := range check.complete(parts[line:line+1], parts) {
			got = append(got, p.added.start)
		}
		if !slices.Equal(got, want) {
			t.Errorf("line %d needs %v, want %v", line, got, want)
		}
	}
}
