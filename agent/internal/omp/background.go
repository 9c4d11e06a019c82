package omp

import (
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// omp moves a command to the background on request, or after a minute. Its call is answered at once.
// The result comes later in an entry of its own, or in the answer to a call that waits for jobs.

// jobResult is the customType of that entry.
const jobResult = "async-result"

// jobDetails has the fields about jobs in the details of a result.
type jobDetails struct {
	Async struct {
		State string `json:"state"`
		JobID string `json:"jobId"`
	} `json:"async"`
	Jobs []struct {
		// JobID is that of a jobResult, and the others are from a call that waited.
		JobID  string `json:"jobId"`
		ID     string `json:"id"`
		Status string `json:"status"`
		Result string `json:"resultText"`
		Error  string `json:"errorText"`
	} `json:"jobs"`
}

func jobsIn(details jsonl.Raw) (jobs jobDetails) {
	if len(details) > 0 {
		_ = jsonl.Unmarshal(details, &jobs) // a tool that gives these names other types has no jobs
	}
	return jobs
}

// readJobResult ends the jobs that a notice delivers. If there are several, each output has a heading.
func (r *reader) readJobResult(entry *entry) {
	note := transcript.Event{Kind: transcript.Note, Text: string(entry.Content)}
	text := strings.TrimSuffix(strings.TrimSpace(note.Text), "</system-notice>")

	jobs := jobsIn(entry.Details).Jobs
	for _, job := range jobs {
		heading := " below.\n"
		if len(jobs) > 1 {
			heading = " ──\n"
			_, text, _ = strings.Cut(text, "── Job "+job.JobID+" ")
		}
		_, output, _ := strings.Cut(text, heading)
		output, _, _ = strings.Cut(output, "\n── Job ")

		note.Repeats = append(note.Repeats, r.queue.CallsOf(job.JobID)...)
		r.endJob(job.JobID, strings.TrimSpace(output), job.Status)
	}
	r.add(note)
}

// readAwaitedJobs ends the jobs whose results a call fetched. Those are not delivered again.
func (r *reader) readAwaitedJobs(waiter *transcript.Event, details jobDetails) {
	for _, job := range details.Jobs {
		waiter.Repeats = append(waiter.Repeats, r.queue.CallsOf(job.ID)...)
		if job.Status != "running" {
			r.endJob(job.ID, job.Result+job.Error, job.Status)
		}
	}
}

func (r *reader) endJob(job, output, status string) {
	call := r.queue.Job(job)
	if call == nil {
		return
	}
	r.queue.EndJob(job)

	toolcall.End(call, r.time)
	call.Output = output
	call.ExitCode = exitCodeIn(output)
	call.Failed = call.ExitCode != 0 || status == "failed"

	// A delivered result has no status, and says only in words that the command was cut short.
	wasStopped := status == "cancelled" || strings.Contains(output, "Command timed out") ||
		strings.Contains(output, "Command aborted") || strings.Contains(output, "Command cancelled")
	call.ExitUnknown = wasStopped && !call.Failed
}
