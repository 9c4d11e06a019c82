//go:build e2e

package e2e

var qwen = agent{
	release: "qwen", executable: ".bin/qwen", key: "Qwen-Session", configure: configureQwen, promptFlag: "--prompt",
	ask: "qwen --approval-mode yolo --output-format json", resume: "--resume ID", fork: "--resume ID --fork-session",
	idField: `"session_id":"`,
}

// qwensCredit is the trailer that Qwen Code adds to a plain `git commit` by itself.
const qwensCredit = "Co-authored-by: Qwen-Coder <qwen-coder@alibabacloud.com>"

func configureQwen(s *sandbox, modelURL string) {
	s.addToPath(program(s.t, "node"))
	s.env = append(s.env, noCloud...)
	s.env = append(s.env, "OPENAI_BASE_URL="+modelURL+"/v1", "OPENAI_API_KEY=dummy", "OPENAI_MODEL=scripted")
	s.write(".qwen/settings.json", `{
  "general": {"enableAutoUpdate": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "memory": {"enableManagedAutoMemory": false, "enableManagedAutoDream": false},
  "security": {"auth": {"selectedType": "openai"}}
}`)

	// Qwen Code stops reading when its shell exits, so on a busy machine it loses a quick command's output.
	s.write("linger.bash", "trap 'sleep 0.5' EXIT\n")
	s.env = append(s.env, "BASH_ENV="+s.home+"/linger.bash")
}
