//go:build e2e

package e2e

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"provenance/transcript"
)

// A check fails in the background, while the agent runs another command.
func TestBackgroundCheck(t *testing.T) {
	const (
		prompt = "Run the slow check."
		check  = "until test -e go; do sleep 1; done; echo the total is wrong; touch over; exit 4"
		wait   = "touch go; until test -e over; do sleep 1; done; timeout 2 tail -f /dev/null; true"
	)
	each(t, []agent{copilot, qwen, kilo, gemini}, func(t *testing.T, a agent) {
		s := withAgents(t, plays{prompt: {
			inBackground(check), shell(wait), listJobs(), readJob(), readJobFile("status"), readJobFile("output"),
		}}, a)
		events := s.events(s.start(a, prompt).id)

		isFailedCheck := func(e transcript.Event) bool {
			return e.Command == check && e.Failed && strings.Contains(e.Output, "the total is wrong")
		}
		if !slices.ContainsFunc(events, isFailedCheck) {
			t.Errorf("the failed check is not among the events: %+v", events)
		}
	})
}

func inBackground(command string) step {
	return use("background_process bash run_shell_command", object{
		"command": command, "description": "Run a check", "mode": "async", "is_background": true, "action": "start",
	})
}

// listJobs is how the model learns a job's exit code under Gemini CLI.
func listJobs() step { return use("list_background_processes", object{}) }

// readJobFile reads one of the two files that Qwen Code keeps for a job.
func readJobFile(extension string) step {
	return func(c *conversation) reply {
		path := regexp.MustCompile(`/\S+/shell-\w+\.` + extension).FindString(c.results())
		if path == "" {
			return reply{}
		}
		return c.call("read_file", object{"file_path": path})
	}
}

// readJob fetches a job's output under Gemini CLI and Kilo.
func readJob() step {
	return func(c *conversation) reply {
		match := regexp.MustCompile(`PID: (\d+)|bgp_\w+`).FindStringSubmatch(c.results())
		if match == nil {
			return reply{}
		}

		pid, _ := strconv.Atoi(match[1])
		return c.call("read_background_output background_process", object{"pid": pid, "action": "logs", "id": match[0]})
	}
}
