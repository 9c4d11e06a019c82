package opencode

import (
	"strings"

	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// The call of a command in the background is answered at once. opencode 2.x later sends a notice with its exit
// code and output. Under Kilo the model has to ask, with the tool that started it.
const kilosJobTool = "background_process"

// job returns the name under which a call went to the background, or "".
func (p *part) job() string {
	news := p.State.Metadata
	switch {
	case p.Tool == kilosJobTool && !news.isOver():
		return news.ProcessID
	case string(news.Status) == `"running"`:
		return news.ShellID
	default:
		return ""
	}
}

// isOver is for one of Kilo's jobs.
func (e ending) isOver() bool {
	status := string(e.Status)
	return status == `"exited"` || status == `"failed"` || status == `"stopped"`
}

// applyJobStatus ends one of Kilo's jobs, of which it records whether the exit code was zero, but not the code.
func (e ending) applyJobStatus(call *transcript.Event) {
	call.Failed = string(e.Status) == `"failed"`
	call.ExitUnknown = !call.Failed && string(e.Status) != `"exited"`
}

// readJobNews hands what one of Kilo's calls fetched of a job to the job's own call.
func (r *reader) readJobNews(p *part, fetch *transcript.Event) {
	news := p.State.Metadata
	fetch.Repeats = r.queue.CallsOf(news.ProcessID)
	call := r.queue.Job(news.ProcessID)
	if call == nil {
		return
	}

	hasOutput := readArguments(p.State.Input).Action == "logs"
	if hasOutput {
		call.Output = fetch.Output
	}
	if news.isOver() && call.Running() {
		toolcall.End(call, fetch.EndTime)
		news.applyJobStatus(call)
	}
	if news.isOver() && hasOutput {
		r.queue.EndJob(news.ProcessID)
	}
}

// readJobNotice completes the call that a notice is about, if any.
func (r *reader) readJobNotice(notice *message) {
	call := r.queue.Job(notice.Metadata.ShellID)
	if call == nil {
		return
	}
	r.queue.EndJob(notice.Metadata.ShellID)

	// The first line is a tag that repeats the command.
	_, output, _ := strings.Cut(notice.Text, "\">\n")
	call.Output = strings.TrimSuffix(output, "\n</shell>")
	toolcall.End(call, int64(notice.Time.Created))
	notice.Metadata.applyTo(call)
}
