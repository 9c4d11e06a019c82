//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"provenance/internal/setup/demo"
	"provenance/internal/testenv"
)

var record = flag.Bool("record", false, "replace the demo's recording with this run of TestShop")

// slowDown gives each response about the time that a real model takes.
func (p plays) slowDown() {
	for _, steps := range p {
		for i, next := range steps {
			steps[i] = func(c *conversation) reply {
				r := next(c)
				_, output := tokens(c, r)
				time.Sleep(2*time.Second + time.Duration(output)*50*time.Millisecond)
				return r
			}
		}
	}
}

// saveRecording writes the session, the history and the CI log where internal/setup/demo embeds them.
// The vendor's system prompt is left out, and the home gets a neutral name.
func (s *sandbox) saveRecording(root session) {
	const recording = "../internal/setup/demo/recording"
	if err := os.RemoveAll(recording); err != nil {
		s.t.Fatal(err)
	}
	systemPrompt := regexp.MustCompile(`"systemPrompt":"(?:[^"\\]|\\.)*"`)
	save := func(name, content string) {
		content = systemPrompt.ReplaceAllString(strings.ReplaceAll(content, s.home, demo.RecordedHome), `"systemPrompt":""`)
		testenv.WriteFile(s.t, filepath.Join(recording, name), content+"\n")
	}

	const sessions = "cd ~/.omp/agent/sessions/-shop && "
	for name := range strings.FieldsSeq(s.sh(sessions + "find . -name '*.jsonl'")) {
		save("sessions/"+name, s.sh(sessions+"cat "+name))
	}
	save("untracked/ci.log", s.sh("cat ci.log"))

	var history []demo.Commit
	for hash := range strings.FieldsSeq(s.run("git", "rev-list", "--reverse", "HEAD")) {
		field := func(format string) string { return s.run("git", "log", "-1", "--format="+format, hash) }
		// A line of context may be blank, and must not be trimmed away.
		patch := strings.TrimSuffix(s.sh("git show --format= "+hash+"; echo end"), "end")
		commit := demo.Commit{Subject: field("%s"), AuthorDate: field("%aI"), CommitDate: field("%cI"), Patch: patch}
		if field("%(trailers)") != "" {
			commit.Transcript = s.sh(sessions + "echo *_" + root.id + ".jsonl")
		}
		history = append(history, commit)
	}
	data, err := json.MarshalIndent(history, "", "  ")
	if err != nil {
		s.t.Fatal(err)
	}
	save("history.json", string(data))
}
