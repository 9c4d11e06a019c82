//go:build e2e

package e2e

var gemini = agent{
	release: "gemini", executable: ".bin/gemini", configure: configureGemini, promptFlag: "--prompt",
	ask: "gemini --approval-mode yolo --output-format stream-json", resume: "--resume ID", fork: "--session-file FILE",
	idField: `"session_id":"`,
}

func configureGemini(s *sandbox, modelURL string) {
	s.addToPath(program(s.t, "node"))
	s.env = append(s.env, noCloud...)
	s.env = append(s.env, "GOOGLE_GEMINI_BASE_URL="+modelURL, "GEMINI_API_KEY=dummy", "GEMINI_MODEL=gemini-2.5-pro")
	s.write(".gemini/settings.json", `{
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": false}}
}`)
}
