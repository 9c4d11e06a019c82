//go:build e2e

package e2e

import (
	"fmt"
	"strings"
)

// Each agent gets the scripted model, a dummy key, and no reason to ask for anything else.

func piModels(modelURL string) string {
	return fmt.Sprintf(`{"providers": {"mock": {"baseUrl": "%s/v1", "apiKey": "dummy", "api": "openai-completions",
  "models": [{"id": "scripted", "name": "Scripted", "reasoning": false, "input": ["text"], "contextWindow": 200000, "maxTokens": 8000,
    "cost": {"input": 3, "output": 15, "cacheRead": 0, "cacheWrite": 0}}]}}}`, modelURL)
}

// noCloud keeps the libraries of cloud providers from looking for a metadata server.
var noCloud = []string{"AWS_EC2_METADATA_DISABLED=true", "METADATA_SERVER_DETECTION=none"}

var piOffline = append(
	[]string{"PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0", "OTEL_SDK_DISABLED=true"}, noCloud...)

func configureOmp(s *sandbox, modelURL string) {
	s.addToPath(npmTool(s.t, "bun", "@oven/bun-linux-x64/bin/bun"))
	s.env = append(s.env, piOffline...)
	s.write(".omp/agent/models.yml", piModels(modelURL))
	s.write(".omp/agent/config.yml", `setupVersion: 99
modelRoles: {default: mock/scripted, smol: mock/scripted, slow: mock/scripted, tiny: mock/scripted, task: mock/scripted, commit: mock/scripted}
disabledProviders: [ollama, llama.cpp, lm-studio, vllm, litellm, amazon-bedrock, google-vertex]
startup: {checkUpdate: false, setupWizard: false, showSplash: false, quiet: true}
marketplace: {autoUpdate: "off"}
dev: {autoqa: false}
lsp: {enabled: false}
# With -p, the root's last answer would end subagents that run in the background.
async: {enabled: false}
`)
}

func configurePi(s *sandbox, modelURL string) {
	s.addToPath(program(s.t, "node"))
	s.env = append(s.env, piOffline...)
	s.write(".pi/agent/models.json", piModels(modelURL))
	s.write(".pi/agent/settings.json", `{"defaultProvider": "mock", "defaultModel": "scripted", "enableInstallTelemetry": false}`)
}

func configureOpencode(s *sandbox, modelURL string) {
	for feature := range strings.FieldsSeq("AUTOUPDATE MODELS_FETCH LSP_DOWNLOAD DEFAULT_PLUGINS FREE_MODELS") {
		s.env = append(s.env, "OPENCODE_DISABLE_"+feature+"=1")
	}
	// 1.x waits to install its plugin SDK. The model's 404 ends that at once.
	s.env = append(s.env, "npm_config_registry="+modelURL+"/npm/")
	s.write(".config/opencode/opencode.json", fmt.Sprintf(`{
  "model": "mock/scripted", "small_model": "mock/scripted", "autoupdate": false, "share": "disabled",
  "subagent_depth": 2, "experimental": {"subagent_depth": 2},
  "agent": {"general": {"permission": {"task": "allow"}}},
  "provider": {"mock": {"npm": "@ai-sdk/anthropic", "options": {"baseURL": "%s/v1", "apiKey": "dummy"},
    "models": {"scripted": {"tool_call": true, "cost": {"input": 3, "output": 15}, "limit": {"context": 200000, "output": 8000}}}}}
}`, modelURL))
}

func configureClaudeCode(s *sandbox, modelURL string) {
	s.env = append(s.env, "ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL="+modelURL, "CLAUDE_CODE_TMPDIR="+s.sh(`echo "$TMPDIR"`),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1")

	// These answer what its terminal interface asks on a first start.
	s.write(".claude.json", fmt.Sprintf(`{"hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": ["dummy"]},
  "projects": {%q: {"hasTrustDialogAccepted": true}}}`, s.repo))
}

// Codex runs its commands, and so the hook, in its sandbox, where the home is read-only.
func configureCodex(s *sandbox, modelURL string) {
	s.env = append(s.env, "MOCK_API_KEY=dummy")
	s.write(".codex/config.toml", fmt.Sprintf(`model = "scripted"
model_provider = "mock"
model_providers.mock = {name = "mock", base_url = "%s/v1", wire_api = "responses", env_key = "MOCK_API_KEY"}
sandbox_mode = "workspace-write"
sandbox_workspace_write = {writable_roots = ["%[2]s/.git"], exclude_slash_tmp = true}
projects."%[2]s".trust_level = "trusted"
agents.max_depth = 2
web_search = "disabled"
check_for_update_on_startup = false
features = {apps = false, plugins = false, api_key_model_discovery = false, daemon_auto_start = false, daemon_updates = false}
analytics.enabled = false
feedback.enabled = false
`, modelURL, s.repo))
}
