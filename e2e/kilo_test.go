//go:build e2e

package e2e

import (
	"fmt"
	"testing"
)

var kilo = agent{
	release: "kilo", executable: "@kilocode/cli-linux-x64/bin/kilo", key: "Kilo-Session", configure: configureKilo,
	ask: "kilo run --auto --format json", resume: "--session ID", fork: "--session ID --fork", idField: `"sessionID":"`,
}

func configureKilo(s *sandbox, modelURL string) {
	for _, feature := range []string{
		"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "CODEBASE_INDEXING", "PRESENCE",
		"SESSION_INGEST", "SHARE",
	} {
		s.env = append(s.env, "KILO_DISABLE_"+feature+"=1")
	}
	s.env = append(s.env, noCloud...)
	s.env = append(s.env, "KILO_TELEMETRY_LEVEL=off", "KILO_NO_DAEMON=1")
	s.env = append(s.env, "KILO_API_URL="+modelURL, "npm_config_registry="+modelURL+"/npm/")
	s.write(".config/kilo/kilo.json", fmt.Sprintf(`{
  "model": "mock/scripted", "small_model": "mock/scripted", "enabled_providers": ["mock"],
  "autoupdate": false, "share": "disabled", "subagent_depth": 2,
  "agent": {"general": {"permission": {"task": "allow"}}},
  "provider": {"mock": {"npm": "@ai-sdk/anthropic", "options": {"baseURL": "%s/v1", "apiKey": "dummy"},
    "models": {"scripted": {"tool_call": true, "cost": {"input": 3, "output": 15}, "limit": {"context": 200000, "output": 8000}}}}}
}`, modelURL))
}

// Kilo sets opencode's marker, and here both have their plugins.
func TestKiloIsNotTakenForOpencode(t *testing.T) {
	t.Parallel()
	const prompt = "Commit the work."
	s := withAgents(t, plays{prompt: {commit("kilo work")}}, opencode1, kilo)

	s.wantMadeBy("kilo work", s.start(kilo, prompt))
	if claimed := s.list("--agent", "opencode"); len(claimed) > 0 {
		t.Errorf("opencode has the sessions %q", claimed)
	}
}
