package publish

import (
	"strings"
	"testing"

	"filippo.io/age"

	"provenance/internal/share/sharetest"
	"provenance/internal/share/snapshot"
	"provenance/internal/testenv"
	"provenance/transcript"
)

func call(seq int64, command, output string) transcript.Event {
	return transcript.Event{
		Seq: seq, Time: seq * 1000, EndTime: seq*1000 + 1, Kind: transcript.Tool, CallID: command, Command: command, Output: output,
	}
}

func TestASnapshotIsReplacedWhenALaterStepShowsItsSecret(t *testing.T) {
	const value = "Zq7Lm2Xv9Kp4Rt8Wn3Yc6Hd1"

	for name, isEncrypted := range map[string]bool{"plain": false, "encrypted": true} {
		t.Run(name, func(t *testing.T) {
			origin := sharetest.NewOrigin(t)
			repo := sharetest.NewClone(t, origin)
			if isEncrypted {
				key := sharetest.Must(age.GenerateX25519Identity())(t)
				testenv.Git(t, repo.Dir, "config", "provenance.recipient", key.Recipient().String())
				testenv.Git(t, repo.Dir, "config", "provenance.identity", key.String())
			}

			source := sharetest.NewMemory(call(1, "npm start", "signing with "+value))
			source.Transcripts[sharetest.SessionID(1)] = []transcript.Event{sharetest.Reply(1, "a subagent's reply")}
			push := func() *Outcome {
				sharer := newSharer(t, repo, source)
				candidates := sharetest.Must(sharer.Named(t.Context(), sharetest.RootID))(t)
				candidates[0].aliases = []string{sharetest.SessionID(1)}
				outcome := sharetest.Must(sharer.Publish(t.Context(), candidates))(t)[0]
				return sharetest.Must(outcome, outcome.Err)(t)
			}

			// A secret that was never published calls for nothing.
			push()
			source.Transcripts[sharetest.RootID] = append(source.Transcripts[sharetest.RootID], call(2, "cat .npmrc", "token=Other7Lm2Xv9Kp4Rt8"))
			if warning := push().Warning(); warning != nil {
				t.Fatal(warning)
			}

			source.Transcripts[sharetest.RootID] = append(source.Transcripts[sharetest.RootID], call(3, "cat .env", "SESSION_SECRET="+value))
			if outcome := push(); len(outcome.Leaks) != 1 || outcome.Leaks[0] != (snapshot.Leak{SessionID: sharetest.RootID, Seq: 1}) || outcome.Warning() == nil {
				t.Errorf("got the leaks %v", outcome.Leaks)
			}
			if commits := testenv.Git(t, origin, "rev-list", "--all"); len(strings.Fields(commits)) != 1 {
				t.Errorf("an older commit can still be reached:\n%s", commits)
			}
			events := sharetest.Must(fetchEvents(t, repo, sharetest.RootID))(t)
			if len(events) != 3 || strings.Contains(events[0].Output, value) || len(sharetest.Must(fetchEvents(t, repo, sharetest.SessionID(1)))(t)) != 1 {
				t.Errorf("got %+v", events)
			}

			if outcome := push(); outcome.IsNew() || outcome.Warning() != nil {
				t.Errorf("it was replaced again: %+v", outcome)
			}
		})
	}
}
