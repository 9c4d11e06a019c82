package genai

import (
	"cmp"
	"html"
	"path/filepath"
	"strconv"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
	"provenance/agent/internal/toolcall"
	"provenance/internal/base/lazy"
	"provenance/transcript"
)

// The call of a command in the background is answered at once. Qwen Code may later send a notice with its exit
// code and the end of its output. Otherwise the model has to ask, with one call for each of the two.

var (
	jobStarted = lazy.Regexp(`^(?:` +
		`Command moved to background \(PID: |` +
		`Command is running in background\. PID: |` +
		`Background shell started\.\nid: |` +
		`Foreground command [^\n]* promoted to background as ` +
		`)(\w+)`)
	jobListedAsOver = lazy.Regexp(`(?m)^- \[PID (\d+)\] EXITED: .*\(Exit Code: (\d+)\)$`)
)

// startedJob returns the name of the job that a command's result announces, or "".
func startedJob(result string) string {
	if match := jobStarted().FindStringSubmatch(result); match != nil {
		return match[1]
	}
	return ""
}

// jobOfFile returns the job of one of Qwen Code's files shell-<job>.output and shell-<job>.status, or "".
func jobOfFile(paths []string) string {
	if len(paths) != 1 {
		return ""
	}

	name, isJobs := strings.CutPrefix(filepath.Base(paths[0]), "shell-")
	job, extension, _ := strings.Cut(name, ".")
	if !isJobs || (extension != "output" && extension != "status") {
		return ""
	}
	return job
}

// readJobNotices ends the jobs that a note is about, and returns the ids of their calls.
func (r *Reader) readJobNotices(note string) (callIDs []string) {
	notices := strings.Split(note, "<task-notification>")[1:]
	for _, notice := range notices {
		job := markup.Inside(notice, "task-id")
		callIDs = append(callIDs, r.queue.CallsOf(job)...)

		call := r.queue.Job(job)
		if call == nil {
			continue
		}
		r.endJob(call, number(markup.Inside(notice, "exit-code")), markup.Inside(notice, "status"))

		if at := strings.Index(notice, "<output-tail "); at >= 0 {
			tail, _, _ := markup.Leading(notice[at:])
			call.Output = html.UnescapeString(tail.Content)
		}
		r.queue.EndJob(job)
	}
	return callIDs
}

// readJobList ends the jobs that a list shows to be over. Their calls stay held for their output.
func (r *Reader) readJobList(list string) {
	for _, match := range jobListedAsOver().FindAllStringSubmatch(list, -1) {
		if call := r.queue.Job(match[1]); call != nil && call.Running() {
			r.endJob(call, number(match[2]), "")
		}
	}
}

// readJobNews hands what a call fetched of a job to the job's own call.
func (r *Reader) readJobNews(job string, fetch *transcript.Event) {
	fetch.Repeats = r.queue.CallsOf(job)
	call := r.queue.Job(job)
	if call == nil || fetch.Failed {
		return
	}

	if len(fetch.Reads) == 1 && filepath.Ext(fetch.Reads[0]) == ".status" {
		r.readJobStatus(call, fetch.Output)
		return
	}

	call.Output = strings.TrimPrefix(fetch.Output, "Full Log Output:\n")
	if !call.Running() {
		r.queue.EndJob(job)
	}
}

func (r *Reader) readJobStatus(call *transcript.Event, file string) {
	var job struct {
		Status   string `json:"status"`
		ExitCode *int   `json:"exitCode"`
		Error    string `json:"error"`
	}
	if jsonl.Unmarshal([]byte(file), &job) != nil || job.Status == "running" || !call.Running() {
		return
	}

	// A job that failed has its code only in words.
	exitCode := cmp.Or(job.ExitCode, number(strings.TrimPrefix(job.Error, "exited with code ")))
	r.endJob(call, exitCode, job.Status)
}

func (r *Reader) endJob(call *transcript.Event, exitCode *int, status string) {
	toolcall.EndCommand(call, r.Time, exitCode)
	if status == "failed" {
		call.Failed = true
		call.ExitUnknown = false
	}
}

// number is nil for a text that is none.
func number(text string) *int {
	if n, err := strconv.Atoi(text); err == nil {
		return &n
	}
	return nil
}
