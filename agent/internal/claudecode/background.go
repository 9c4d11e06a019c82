package claudecode

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
	"provenance/agent/internal/toolcall"
	"provenance/internal/base/lazy"
	"provenance/transcript"
)

// A command goes to the background on request, at a timeout or by a key. Its call is answered at
// once. A notification later gives its exit code, and the model may fetch its output with a call.

var (
	jobStarted = lazy.Regexp(`^Command (?:running in|was manually|did not complete)` +
		`[^\n]*background[^\n]*?ID: (\w+)`)
	jobExitCode = lazy.Regexp(`exit code (\d+)\)?\.?$`)
	lineNumber  = lazy.Regexp(`(?m)^ *\d+(?:→|\t)`)
)

// startedJob returns the name of the job that a command's result announces, or "".
func startedJob(output string) string {
	if !strings.HasPrefix(output, "Command ") {
		return ""
	}
	if match := jobStarted().FindStringSubmatch(output); match != nil {
		return match[1]
	}
	return ""
}

// readJobNotice ends the call that a notification is about. It stays held for its output.
func (r *reader) readJobNotice(text string) {
	if !strings.HasPrefix(text, "<") {
		return
	}

	call := r.queue.Job(cmp.Or(markup.Inside(text, "task-id"), markup.Inside(text, "shell-id")))
	var exitCode string
	if match := jobExitCode().FindStringSubmatch(markup.Inside(text, "summary")); match != nil {
		exitCode = match[1]
	}
	r.endJob(call, markup.Inside(text, "status"), exitCode)
}

func (r *reader) endJob(call *transcript.Event, status, exitCode string) {
	if call == nil || !call.Running() || status == "" || status == "running" {
		return
	}

	toolcall.End(call, r.time)
	call.ExitCode, _ = strconv.Atoi(exitCode)
	call.Failed = call.ExitCode != 0 || status == "failed"
	call.ExitUnknown = exitCode == "" && !call.Failed // it was killed
}

// readJobOutput hands what a finished call fetched of a job's output to the job's own call.
func (r *reader) readJobOutput(fetch *transcript.Event) {
	job := jobAskedAbout(fetch)
	fetch.Repeats = r.queue.CallsOf(job)
	call := r.queue.Job(job)
	if call == nil || fetch.Failed {
		return
	}

	inside := func(tag string) string { return strings.TrimSpace(markup.Inside(fetch.Output, tag)) }
	if fetch.Tool == "Read" {
		call.Output = lineNumber().ReplaceAllString(fetch.Output, "")
	} else {
		call.Output = cmp.Or(inside("output")+inside("stdout")+inside("stderr"), call.Output)
		r.endJob(call, inside("status"), inside("exit_code"))
	}

	if !call.Running() {
		r.queue.EndJob(job)
	}
}

func jobAskedAbout(fetch *transcript.Event) string {
	switch {
	case fetch.Tool == "TaskOutput" || fetch.Tool == "BashOutput":
		var args struct {
			Task  string `json:"task_id"`
			Shell string `json:"bash_id"`
		}
		_ = jsonl.Unmarshal([]byte(fetch.Input), &args) // then it names no job
		return cmp.Or(args.Task, args.Shell)
	case len(fetch.Reads) == 1 && strings.HasSuffix(fetch.Reads[0], ".output"):
		return strings.TrimSuffix(filepath.Base(fetch.Reads[0]), ".output")
	default:
		return ""
	}
}
