package resolver

import (
	"fmt"
	"strings"
	"testing"

	"provenance/internal/session/activity"
	"provenance/sessionstore"
	"provenance/transcript"
)

// linksAfter plays steps that " ¶ " parts, and returns a link for each session, as of a commit of all that they edit.
// A step is a command. "✗ " before it makes it fail, and "b: " gives it to a second session.
func linksAfter(steps string) []Link {
	var recorders []*activity.Recorder
	for _, id := range []string{"a", "b"} {
		recorders = append(recorders, activity.NewRecorder(sessionstore.Session{ID: id, RootID: id}, activity.Rules{}))
	}

	for i, step := range strings.Split(steps, " ¶ ") {
		recorder := recorders[0]
		step, isOther := strings.CutPrefix(step, "b: ")
		if isOther {
			recorder = recorders[1]
		}

		at := int64(i + 1)
		command, failed := strings.CutPrefix(step, "✗ ")
		recorder.Add(transcript.Event{
			Kind: transcript.Tool, Seq: at, Time: at, EndTime: at, Command: command, Directory: "/shop", Failed: failed,
		})
	}

	edits := changeEdits{}
	for _, recorder := range recorders {
		for i, edit := range recorder.Edits {
			edits[edit.Path] = append(edits[edit.Path], &recorder.Edits[i])
		}
	}

	var links []Link
	for _, recorder := range recorders {
		checked := checkedOf(activity.Tree{recorder.Session}, activity.Step{Time: 100}, edits)
		links = append(links, Link{Status: Resolved, Checked: checked})
	}
	return links
}

func TestWhatTheChecksBeforeACommitComeTo(t *testing.T) {
	const edit = "echo x > a.go"

	for want, histories := range map[Standing][]string{
		TestsPassed: {
			edit + " ¶ go test ./...",
			edit + "; go test ./...",
			edit + " ¶ go test ./... ¶ echo x > NOTES.md",
			edit + " ¶ go test ./... ¶ go vet ./... ¶ go build ./... ¶ make lint ¶ shellcheck run.sh",
			edit + " ¶ ✗ go test ./tax ¶ go test ./...",
			edit + " ¶ ✗ go test ./tax ¶ go test ./tax ./cart",
			edit + " ¶ ✗ go test -run TestA ./tax ¶ make test",
			edit + " ¶ ✗ go build ./... ¶ go test ./...",
			edit + " ¶ ✗ make lint ¶ make lint && make test",
			"✗ go test ./... ¶ " + edit + " ¶ go test ./tax",
			edit + " ¶ b: go test ./...",
			edit + " ¶ ✗ go build -o shop ./... ¶ go build -o shop ./cmd ¶ go test ./tax",
			edit + " ¶ go test ./... ¶ git stash ¶ ✗ go test ./... ¶ git stash pop",
			edit + " ¶ git stash && go test ./... && git stash pop && go test ./...",
			edit + " ¶ git stash --keep-index && go test ./... && git stash pop",
			"✗ go test ./... ¶ b: " + edit + " ¶ b: go test ./...",
		},
		CheckFailed: {
			edit + " ¶ ✗ go test ./... ¶ make lint",
			edit + " ¶ ✗ go test ./... ¶ go vet ./... ¶ go build ./... ¶ make lint ¶ shellcheck run.sh",
			edit + " ¶ ✗ go test ./tax ¶ go test ./cart",
			edit + " ¶ ✗ go test ./tax ¶ go test ./tax -run TestA",
			edit + " ¶ ✗ cd api && pytest ¶ cd web && npm test",
			edit + " ¶ ✗ make lint ¶ go test ./...",
			edit + " ¶ ✗ go test ./... ¶ git stash -u && go test ./...; git stash pop",
			"✗ go test ./... ¶ " + edit + " ¶ make lint",
		},
		TestsStale: {
			"go test ./... ¶ " + edit + " ¶ make lint",
			"go test ./... && " + edit,
			edit + " ¶ git stash; go test ./... && git stash pop",
			"go test ./... ¶ echo x > requirements.txt",
			"go test ./... ¶ echo x > testdata/page.md",
			edit + " ¶ go test ./... ¶ b: " + edit,
		},
		TestsUnknown:   {edit + " ¶ go test ./... || true ¶ make lint"},
		NeverTested:    {edit + " ¶ go build ./... ¶ make lint"},
		NeverChecked:   {edit, edit + " ¶ ./do gate"},
		NothingToCheck: {"echo x > README.md", "✗ go test ./... ¶ echo x > docs/guide.rst"},
	} {
		for _, steps := range histories {
			if got := VerdictOn(linksAfter(steps)...).Standing; got != want {
				t.Errorf("%s: got standing %d, want %d", steps, got, want)
			}
		}
	}
}

func TestWhatIsSaidOfATreesChecks(t *testing.T) {
	for steps, want := range map[string]string{
		"go test ¶ echo > a.go ¶ echo > a.go; echo > b.go ¶ echo > c.md": "go test 2, unchecked [/shop/a.go /shop/b.go]",
		"go test ¶ echo > a.go ¶ cd . && go test":                        "go test 0, unchecked []",
		"go test ¶ b: echo > a.go":                                       "go test 1, unchecked []",

		"go test ¶ echo > a.go ¶ ./do gate ¶ git status":  "go test 1, unchecked [/shop/a.go], ./do gate",
		"go test ¶ ./do gate ¶ echo > a.go ¶ npm install": "go test 1, unchecked [/shop/a.go]",
		"./do gate ¶ echo > a.go":                         "unchecked [], ./do gate",
	} {
		link := linksAfter(steps)[0]

		var got []string
		for _, check := range link.Checks {
			got = append(got, fmt.Sprint(check.Label, " ", check.LaterEdits))
		}
		got = append(got, fmt.Sprint("unchecked ", link.Unchecked))
		if link.OtherRun != nil {
			got = append(got, link.OtherRun.Label)
		}

		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %q", steps, got, want)
		}
	}
}
