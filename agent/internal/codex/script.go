package codex

import (
	"slices"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// Codex's default models call their tools from a script. In a paginated history, each command and patch of a script
// is an item. A legacy history records only the patches, so the commands are taken from the script's text.

// These start the first line of a script's output.
const (
	scriptFailed  = "Script failed"
	scriptYielded = "Script running with cell ID "
)

// scriptRun follows one script from its call to its last output.
type scriptRun struct {
	call *transcript.Event
	// cell is the name by which the model waits for a slow script.
	cell string
	// listing is nil if the script's calls are not taken from its text.
	listing *listing
}

func (r *reader) beginScript(call *transcript.Event) *scriptRun {
	run := &scriptRun{call: call}
	if r.header.HistoryMode != "paginated" {
		run.listing, call.Unknown = listCalls(call, r.workplace)
	}

	r.calls.scripts = remember(r.calls.scripts, run)
	return run
}

func (c *calls) scriptWaitedFor(waitArguments string) *scriptRun {
	var args arguments
	_ = jsonl.Unmarshal([]byte(waitArguments), &args) // then it names no script

	for _, run := range slices.Backward(c.scripts) {
		if run.cell != "" && run.cell == args.Cell {
			return run
		}
	}
	return nil
}

// scriptAt returns the latest script that began by a time and may still have calls to come, or nil.
func (r *reader) scriptAt(time int64) *scriptRun {
	for _, run := range slices.Backward(r.calls.scripts) {
		isOpen := run.call.Running() || run.cell != "" || r.queue.Job(run.call.CallID) != nil
		if isOpen && run.call.Time <= time {
			return run
		}
	}
	return nil
}

// readItemOfScript comes before the step for the item is added.
func (r *reader) readItemOfScript(run *scriptRun, step transcript.Event) {
	if step.Command != "" {
		run.listing = nil // this history records commands after all
		run.call.Unknown = false
	}
	if run.listing != nil {
		r.addListedUpToPatch(run)
		run.listing.passPatch(r.time)
	}

	// The text of a script that was not understood may be all there is of its commands.
	if run.call.Unknown {
		run.call.Repeats = append(run.call.Repeats, step.CallID)
		return
	}
	toolcall.HandOver(run.call, step)
	r.queue.EndJob(run.call.CallID)
}

// readScriptOutput takes the items that a script's own call, or one that waited for it, was answered with.
func (r *reader) readScriptOutput(run *scriptRun, answered *transcript.Event, items []string) {
	status, printed := splitScriptOutput(items)
	run.cell = ""
	if cell, hasYielded := strings.CutPrefix(status, scriptYielded); hasYielded {
		run.cell = cell
	}

	switch {
	case status == scriptFailed && strings.HasPrefix(joinTexts(printed), "Script error:\nSyntaxError"):
		run.call.Unknown = false
		toolcall.FailToStart(run.call)
	case run.listing != nil:
		r.readListedOutput(run, status, printed)
	case answered == run.call && run.call.Command != "":
		// A script that has ended before any of its commands did waits for their items.
		run.call.ExitUnknown = true
		if !run.call.Unknown {
			r.queue.StartJob(run.call.CallID, run.call)
		}
	}

	if answered != run.call {
		answered.Repeats = append([]string{run.call.CallID}, run.call.Repeats...)
	}
}

// splitScriptOutput parts Codex's own first line from the items that the script printed.
func splitScriptOutput(items []string) (status string, printed []string) {
	if len(items) == 0 {
		return "", nil
	}

	status, _, _ = strings.Cut(items[0], "\n")
	if _, first, _ := strings.Cut(items[0], "\nOutput:\n"); first != "" {
		printed = append(printed, first)
	}
	return status, append(printed, items[1:]...)
}
