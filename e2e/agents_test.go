//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// agent says how to run one release of a real agent.
type agent struct {
	// release is its directory in tools.txt, and executable the path under that.
	release, executable string
	// key is its trailer's, and empty if its commits get none.
	key string
	// configure points it at the model.
	configure func(s *sandbox, modelURL string)
	// ask is the command line for one unattended turn, up to the prompt. resume and fork are the
	// arguments that come between the two, with ID for a session's, and FILE for its transcript.
	ask, resume, fork string
	// promptFlag goes directly before the prompt, if the agent takes that as an option's value.
	promptFlag string
	// idField matches what goes before the root session's id in that turn's output.
	idField string
}

var (
	omp17 = ompRelease("omp-17")
	omp18 = ompRelease("omp-18")
	pi    = agent{
		release: "pi", executable: ".bin/pi", key: "Pi-Session", configure: configurePi,
		ask: "pi --mode json -p", resume: "--session ID", fork: "--fork ID", idField: ompIDField,
	}
	opencode1  = opencodeRelease("opencode-1", "opencode-linux-x64", "")
	opencode2  = opencodeRelease("opencode-2", "@opencode/cli-linux-x64", "--standalone")
	claudeCode = agent{
		release: "claude-code", executable: "@anthropic-ai/claude-code-linux-x64/claude", key: "Claude-Code-Session", configure: configureClaudeCode,
		ask:    "claude --allowedTools Bash,Write,Agent --permission-mode acceptEdits --output-format json -p",
		resume: "--resume ID", fork: "--resume ID --fork-session", idField: `"session_id":"`,
	}
	codex = agent{
		release: "codex", executable: "@openai/codex/vendor/x86_64-unknown-linux-musl/bin/codex", key: "Codex-Session", configure: configureCodex,
		ask: "codex exec --json", resume: "resume ID", fork: "fork ID", idField: `"thread_id":"`,
	}
)

// codexWithScripts has one of Codex's default models, which call tools from inside an exec script.
var codexWithScripts = func() agent {
	scripting := codex
	scripting.ask += " --model gpt-6.3-astra"
	return scripting
}()

const ompIDField = `"type":"session","version":\d+,"id":"`

func ompRelease(release string) agent {
	return agent{
		release: release, executable: ".bin/omp", key: "Omp-Session", configure: configureOmp,
		ask: "omp --mode json -p", resume: "--resume ID", fork: "--fork ID", idField: ompIDField,
	}
}

func opencodeRelease(release, npmPackage, flags string) agent {
	return agent{
		release: release, executable: npmPackage + "/bin/opencode", key: "Opencode-Session", configure: configureOpencode,
		ask: "opencode run --format json " + flags, resume: "--session ID", fork: "--session ID --fork", idField: `"sessionID":"`,
	}
}

// each runs a test for each of the agents, side by side.
func each(t *testing.T, agents []agent, test func(*testing.T, agent)) {
	t.Parallel()
	for _, a := range agents {
		t.Run(a.release, func(t *testing.T) {
			t.Parallel()
			test(t, a)
		})
	}
}

// withAgents returns a sandbox whose user has the agents, and has run `provenance install`.
func withAgents(t *testing.T, script plays, agents ...agent) *sandbox {
	t.Helper()
	s := newSandbox(t)
	s.addAgents(script, agents...)
	return s
}

func (s *sandbox) addAgents(script plays, agents ...agent) {
	s.t.Helper()
	url := s.serveModel(script)
	for _, a := range agents {
		s.addToPath(npmTool(s.t, a.release, a.executable))
		a.configure(s, url)
	}
	s.run("provenance", "install")

	// From its second commit on, the hook starts the program only if it sees an agent's variable.
	s.sh("git commit --allow-empty -m 'By hand' && git reset --soft HEAD^")
}

// session is a root session, with the id that the agent itself gave.
type session struct {
	agent agent
	id    string
}

// start runs the first turn of a new session.
func (s *sandbox) start(a agent, prompt string, flags ...string) session {
	s.t.Helper()
	args := slices.Concat(strings.Fields(a.ask), flags, strings.Fields(a.promptFlag), []string{prompt})
	return s.sessionIn(a, s.run(args[0], args[1:]...))
}

func (s *sandbox) resume(from session, prompt string) {
	s.t.Helper()
	s.start(from.agent, prompt, strings.Fields(strings.Replace(from.agent.resume, "ID", from.id, 1))...)
}

func (s *sandbox) fork(from session, prompt string) session {
	s.t.Helper()
	flags := strings.Replace(from.agent.fork, "ID", from.id, 1)
	if option, needsFile := strings.CutSuffix(flags, "FILE"); needsFile {
		flags = option + s.sh("find ~ -name '*-"+from.id[:8]+".jsonl'")
	}
	return s.start(from.agent, prompt, strings.Fields(flags)...)
}

func (s *sandbox) sessionIn(a agent, output string) session {
	s.t.Helper()
	match := regexp.MustCompile(a.idField + `([\w-]+)`).FindStringSubmatch(output)
	if match == nil {
		s.t.Fatalf("%s did not say which session it ran:\n%s", a.release, output)
	}
	return session{a, match[1]}
}

// startScript is a shell command that runs a new session, and leaves its output in ~/file for started.
func (a agent) startScript(prompt, file string) string {
	return fmt.Sprintf("%s %s '%s' </dev/null >~/%s", a.ask, a.promptFlag, prompt, file)
}

func (s *sandbox) started(a agent, file string) session {
	s.t.Helper()
	return s.sessionIn(a, s.sh("cat ~/"+file))
}
