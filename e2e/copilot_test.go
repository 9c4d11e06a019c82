//go:build e2e

package e2e

import (
	"fmt"
	"testing"
)

// Copilot forks a session only in its terminal interface.
var copilot = agent{
	release: "copilot", executable: "@github/copilot-linux-x64/copilot", key: "Copilot-Session",
	configure: configureCopilot, promptFlag: "--prompt",
	ask: "copilot --allow-all-tools --output-format json", resume: "--resume ID", idField: `"sessionId":"`,
}

func configureCopilot(s *sandbox, modelURL string) {
	s.env = append(s.env, "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=scripted",
		"COPILOT_PROVIDER_BASE_URL="+modelURL+"/v1", "COPILOT_PROVIDER_API_KEY=dummy")

	// Otherwise its terminal interface waits for the user to trust the folder.
	s.write(".copilot/config.json", fmt.Sprintf(`{"trustedFolders": [%q]}`, s.repo))
}

func TestCopilotsOwnTrailerIsNotDoubled(t *testing.T) {
	t.Parallel()
	const prompt = "Commit, and name the session."
	s := withAgents(t, plays{prompt: {
		shell(`git commit --allow-empty -m 'named work' -m "Copilot-Session: $COPILOT_AGENT_SESSION_ID"`),
	}}, copilot)

	s.wantMadeBy("named work", s.start(copilot, prompt))
}
