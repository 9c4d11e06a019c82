package archive_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"provenance/agent"
	"provenance/internal/session/archive"
	"provenance/internal/testenv"
	"provenance/internal/testenv/sessiontest"
	"provenance/sessionstore"
)

var rootID = sessiontest.ID(1)

// machine has one session of omp and an archive. The session's prompts are numbers, each sent in that second.
type machine struct {
	*testing.T
	archive.Archive
	omp        agent.Agent
	transcript string
	// changes counts the writes of the transcript, so that each has a time of its own.
	changes int64
}

func newMachine(t *testing.T) *machine {
	home := testenv.Isolate(t)
	return &machine{
		T: t, Archive: archive.Default(), omp: agent.All()[0],
		transcript: filepath.Join(home, ".omp/agent/sessions/-shop/2026-12-01T09-00-00-000Z_"+rootID+".jsonl"),
	}
}

// write replaces the transcript by one with these prompts.
func (m *machine) write(prompts ...int) {
	const entry = `{"type":"message","id":"%d","timestamp":"2026-12-01T09:01:%02[1]d.000Z",` +
		`"message":{"role":"user","content":[{"type":"text","text":"%[1]d"}]}}` + "\n"

	text := []byte(`{"type":"session","version":3,"id":"` + rootID + `","timestamp":"2026-12-01T09:00:00.000Z","cwd":"/shop"}` + "\n")
	for _, prompt := range prompts {
		text = fmt.Appendf(text, entry, prompt)
	}
	testenv.WriteFile(m, m.transcript, string(text))
	m.changes++
	m.check(os.Chtimes(m.transcript, time.Time{}, time.Unix(1798000000+m.changes, 0)))
}

func (m *machine) remove() { m.check(os.RemoveAll(m.transcript)) }

func (m *machine) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) save() archive.Result {
	root := sessionstore.Session{ID: rootID, Agent: m.omp.Name(), Transcript: m.transcript}
	result, err := m.Save(m.Context(), []archive.Agent{m.omp}, []sessionstore.Session{root})
	m.check(err)
	return result
}

func (m *machine) forget() {
	_, err := m.Forget(m.Context(), m.omp.Name(), rootID)
	m.check(err)
}

// read returns the prompts that a command would see.
func (m *machine) read() (prompts []int) {
	store := sessiontest.Open(m, m.Behind([]sessionstore.Source{m.omp})...)
	var lastSeq int64
	for event, err := range store.Events(m.Context(), rootID) {
		if err != nil {
			m.Log(err)
			break
		}
		if event.Seq <= lastSeq {
			m.Errorf("steps must rise, and %d follows %d", event.Seq, lastSeq)
		}
		lastSeq = event.Seq

		var prompt int
		if _, err := fmt.Sscan(event.Text, &prompt); err == nil {
			prompts = append(prompts, prompt)
		}
	}
	return prompts
}

func (m *machine) manifest() string {
	return filepath.Join(m.Dir, "trees", m.omp.Name(), rootID+".json")
}

// Each case is a rule of docs/internals/archive.md. It starts from the prompts 1, 2 and 3, which are archived.
func TestWhatIsReadOfAnArchivedSession(t *testing.T) {
	for rule, c := range map[string]struct {
		act  func(*machine)
		want []int
	}{
		"the original, while there is one":       {func(m *machine) { m.write(1, 2, 3, 4) }, []int{1, 2, 3, 4}},
		"the copy, once it is gone":              {func(m *machine) { m.write(1, 2, 3, 4); m.remove() }, []int{1, 2, 3}},
		"what a later run has added":             {func(m *machine) { m.write(1, 2, 3, 4); m.save(); m.remove() }, []int{1, 2, 3, 4}},
		"a start that the original has lost":     {func(m *machine) { m.write(3, 4) }, []int{1, 2, 3, 4}},
		"a middle that it has lost":              {func(m *machine) { m.write(1, 3) }, []int{1, 2, 3}},
		"an end that it has lost":                {func(m *machine) { m.write(1) }, []int{1, 2, 3}},
		"all of it, if the original is emptied":  {func(m *machine) { testenv.WriteFile(m, m.transcript, "") }, []int{1, 2, 3}},
		"a later run keeps what was lost":        {func(m *machine) { m.write(4); m.save(); m.remove() }, []int{1, 2, 3, 4}},
		"a run with no original loses nothing":   {func(m *machine) { m.remove(); m.save() }, []int{1, 2, 3}},
		"a damaged manifest is written again":    {func(m *machine) { testenv.WriteFile(m, m.manifest(), "{"); m.save(); m.remove() }, []int{1, 2, 3}},
		"a copy that was deleted is made again":  {func(m *machine) { m.check(os.RemoveAll(filepath.Join(m.Dir, "files"))); m.save(); m.remove() }, []int{1, 2, 3}},
		"nothing of a forgotten copy":            {func(m *machine) { m.forget(); m.remove() }, nil},
		"no later run copies it again":           {func(m *machine) { m.forget(); m.save(); m.remove() }, nil},
		"forgetting leaves the agent's own file": {func(m *machine) { m.forget() }, []int{1, 2, 3}},
	} {
		t.Run(rule, func(t *testing.T) {
			m := newMachine(t)
			m.write(1, 2, 3)
			m.save()
			c.act(m)
			if got := m.read(); !slices.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestOnlyWhatIsNewIsCopiedAndItUnpacksByteForByte(t *testing.T) {
	m := newMachine(t)
	m.write(1, 2)
	first := m.save()
	if again := m.save(); again.Unchanged != 1 || again.NewBytes != 0 {
		t.Errorf("an unchanged session was copied: %+v", again)
	}

	m.write(1, 2, 3)
	original, err := os.ReadFile(m.transcript)
	m.check(err)
	if grown := m.save(); first.NewBytes+grown.NewBytes != int64(len(original)) {
		t.Errorf("%d and %d bytes were copied of %d", first.NewBytes, grown.NewBytes, len(original))
	}

	stored, err := os.ReadFile(filepath.Join(m.Dir, "files", m.transcript+".zst"))
	m.check(err)
	if unpacked, err := zstd.DecodeTo(nil, stored); !bytes.Equal(unpacked, original) {
		t.Errorf("the copy unpacks to %q, with the error %v", unpacked, err)
	}
}

func TestANewerReleasesManifestIsLeftAlone(t *testing.T) {
	const newer = `{"version":2,"members":"of another shape"}`
	m := newMachine(t)
	m.write(1)
	testenv.WriteFile(t, m.manifest(), newer)

	result := m.save()
	_, forgetErr := m.Forget(t.Context(), m.omp.Name(), rootID)
	if text, _ := os.ReadFile(m.manifest()); string(text) != newer || len(result.Errors) != 1 || forgetErr == nil {
		t.Errorf("got %s, after %+v and %v", text, result, forgetErr)
	}
}

// The agent goes on, and now and then loses a part of its file, or all of it.
func TestWhateverWasArchivedIsReadOnceAndInOrder(t *testing.T) {
	for seed := range uint64(10) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			m := newMachine(t)

			var original, archived []int
			var story []string
			for prompt := 1; prompt <= 8; prompt++ {
				if from := random.IntN(3 * (len(original) + 1)); from < len(original) {
					original = slices.Delete(original, from, from+1+random.IntN(len(original)-from))
				}
				original = append(original, prompt)
				m.write(original...)
				story = append(story, fmt.Sprint(original))

				want := slices.Compact(slices.Sorted(slices.Values(slices.Concat(archived, original))))
				if random.IntN(2) == 0 {
					m.save()
					archived, story = want, append(story, "archived")
				}
				if got := m.read(); !slices.Equal(got, want) {
					t.Fatalf("a session is its copy together with its original: after %v, got %v", story, got)
				}
			}

			m.remove()
			if got := m.read(); !slices.Equal(got, archived) {
				t.Errorf("the copy has all that any run saw: after %v, got %v", story, got)
			}
			m.expectOfEachPath("only its owner can read the archive", func(_ string, mode fs.FileMode) bool { return mode.Perm()&0o077 == 0 })
			m.forget()
			m.expectOfEachPath("forgetting leaves only its own mark", func(path string, _ fs.FileMode) bool {
				return !strings.Contains(path, rootID) || path == "forgotten/"+rootID
			})
		})
	}
}

func (m *machine) expectOfEachPath(rule string, holds func(path string, mode fs.FileMode) bool) {
	m.check(fs.WalkDir(os.DirFS(m.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		m.check(err)
		info, err := entry.Info()
		if err == nil && !holds(path, info.Mode()) {
			m.Errorf("%s: %s is %v", rule, path, info.Mode())
		}
		return err
	}))
}
