package hook

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"provenance/internal/testenv"
)

const someID = "01a2ae1d-6404-76c4-9a27-6ffddc70e8a0"

type fakeAgent struct {
	name       string
	identify   func() string
	extensions []Extension
}

func (a fakeAgent) Name() string                            { return a.name }
func (a fakeAgent) Identify(context.Context) (string, bool) { return a.identify(), true }
func (fakeAgent) Variables() []string                       { return nil }
func (a fakeAgent) Extensions() []Extension                 { return a.extensions }

func TestBrokenAgentCostsOnlyItsOwnTrailer(t *testing.T) {
	testenv.Isolate(t)
	synctest.Test(t, func(t *testing.T) {
		release := make(chan string)
		defer close(release)
		agents := []Agent{
			fakeAgent{name: "panics", identify: func() string { panic("boom") }},
			fakeAgent{name: "hangs", identify: func() string { return <-release }},
			fakeAgent{name: "babbles", identify: func() string { return someID + "\nSigned-off-by: Eve" }},
			fakeAgent{name: "works", identify: func() string { return someID }},
		}
		file := filepath.Join(t.TempDir(), "COMMIT_EDITMSG")
		testenv.WriteFile(t, file, "subject\n")

		err := CommitMsg(t.Context(), agents, file)
		if err == nil || !strings.Contains(err.Error(), "panic: boom") ||
			!strings.Contains(err.Error(), "ask hangs for its session: no answer") {
			t.Errorf("got the warning %v", err)
		}
		if got, _ := os.ReadFile(file); string(got) != "subject\n\nWorks-Session: "+someID+"\n" {
			t.Errorf("got the message %q", got)
		}
	})
}
