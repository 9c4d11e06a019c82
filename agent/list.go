package agent

import (
	"slices"
	"sync"

	"provenance/agent/internal/claudecode"
	"provenance/agent/internal/codex"
	"provenance/agent/internal/copilot"
	"provenance/agent/internal/gemini"
	"provenance/agent/internal/omp"
	"provenance/agent/internal/opencode"
	"provenance/agent/internal/project"
	"provenance/agent/internal/qwen"
	"provenance/agent/internal/spec"
	"provenance/trailer"
)

// All returns every agent, set up from the environment. It touches no file. extraStores are
// further directories to search, each laid out as one of the agents lays out its own.
func All(extraStores ...string) []Agent {
	specs := []spec.Agent{
		omp.New(extraStores),
		omp.NewPi(),
		opencode.New(extraStores),
		claudecode.New(extraStores),
		codex.New(extraStores),
		copilot.New(extraStores),
		qwen.New(extraStores),
		opencode.NewKilo(extraStores),
		gemini.New(extraStores),
	}

	agents := make([]Agent, len(specs))
	projects := new(project.Cache)
	for i, declared := range specs {
		agents[i] = Agent{declared.Source, declared, projects}
	}
	return agents
}

// Signs returns how each agent shows in a commit, for [trailer.FindSigns]. Some are of agents whose sessions are not read.
func Signs() []trailer.Signs {
	var all []trailer.Signs
	for _, agent := range All() {
		signs := agent.spec.Signs
		signs.Agent = agent.Name()
		all = append(all, signs)
	}

	return append(all,
		trailer.Signs{
			Agent: "cursor", Product: "Cursor",
			Addresses: []string{"cursoragent@cursor.com"}, Accounts: []string{"cursor[bot]"},
		},
		trailer.Signs{Agent: "aider", Product: "aider", Addresses: []string{"noreply@aider.chat", "aider@aider.chat"}},
		trailer.Signs{Agent: "devin", Product: "Devin", Accounts: []string{"devin-ai-integration[bot]"}},
	)
}

// SignIn says in words how a commit shows an agent, such as "its message names Codex as a co-author", or returns "".
// A link to a cloud session comes first, since it explains why there is no transcript here.
func SignIn(authorEmail, message string) string {
	found := trailer.FindSigns(allSigns(), "", authorEmail, message)
	if len(found) == 0 {
		return ""
	}
	return found[max(slices.IndexFunc(found, func(sign trailer.Sign) bool { return sign.IsLink }), 0)].Meaning
}

var allSigns = sync.OnceValue(Signs)

// Names returns the name of every agent.
func Names() (names []string) {
	for _, known := range All() {
		names = append(names, known.Name())
	}
	return names
}

// Named returns the one of some agents that has a name.
func Named(agents []Agent, name string) (known Agent, found bool) {
	for _, known := range agents {
		if known.Name() == name {
			return known, true
		}
	}
	return Agent{}, false
}
