//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func readTop(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("..", path))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// actionlint reads an action only through a workflow that uses it, so it gets the one in the docs.
func TestActionlint(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	workflow := strings.TrimPrefix(strings.Split(readTop(t, "docs/reference/ci.md"), "```")[1], "yaml")
	s.write("shop/.github/provenance/action.yml", readTop(t, "action.yml"))
	s.write("shop/.github/workflows/test.yml", workflow)
	s.run(program(t, "actionlint"))

	s.write("shop/.github/workflows/test.yml", strings.Replace(workflow, "html:", "page:", 1))
	if out, _ := s.command(program(t, "actionlint")).Output(); !strings.Contains(string(out), `input "page" is not defined in action "provenance"`) {
		t.Errorf("actionlint did not read action.yml: %s", out)
	}
}

func TestActionlintOnTheReleaseWorkflow(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("shop/.github/workflows/release.yml", readTop(t, ".github/workflows/release.yml"))
	s.run(program(t, "actionlint"))
}

// With no provenance on the PATH, the action builds one with the Go in the runner's tool cache.
func TestTheActionBuildsItsOwnCopy(t *testing.T) {
	t.Parallel()
	s := newBuilder(t)
	s.sh(`mkdir -p ~/cache/go/1.0.0 && ln -s "$(go env GOROOT)" ~/cache/go/1.0.0/x64`)

	log := s.sh(`PATH=/usr/bin:/bin RUNNER_TOOL_CACHE=~/cache RUNNER_TEMP=$TMPDIR GITHUB_STEP_SUMMARY=~/summary.md \
		GITHUB_ACTION_PATH=~/source INPUT_LOG= INPUT_RANGE= INPUT_HTML= INPUT_PRIVATE_TEXT=false \
		bash ~/source/action/summary.sh 2>&1`)
	s.wantText(log, "it is built with")
	s.wantText(s.sh("cat ~/summary.md"), "Open the shop")
}
