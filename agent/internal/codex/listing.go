package codex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/script"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// listing is the calls of a script as its text gives them. They become steps only once the script has got past
// them, so that they fall in order with its patches.
type listing struct {
	program script.Program
	// calls has one for each of the program's, and next is the first that has not been passed.
	calls []listedCall
	next  int
	// since is the earliest time at which that one can have begun.
	since   int64
	printed []string
}

type listedCall struct {
	transcript.Event
	// polls is the process that it asks about.
	polls int64
	// step is set once it is in the queue.
	step *transcript.Event
}

func (c listedCall) isCommand() bool { return c.Command != "" }
func (c listedCall) isPatch() bool   { return c.Tool == "apply_patch" }

// listCalls returns nil and true for a script that runs commands which its text does not spell out.
func listCalls(call *transcript.Event, at workplace) (_ *listing, isUnknown bool) {
	program, ok := script.Read(call.Command)
	if !ok {
		return nil, true
	}

	l := &listing{program: program, since: call.Time}
	for i, use := range program.Calls {
		request := payload{Name: use.Tool, CallID: fmt.Sprintf("%s/%d", call.CallID, i+1), Arguments: string(use.Argument)}
		_ = jsonl.Unmarshal(use.Argument, &request.Input) // a patch is a string

		listed := listedCall{}
		listed.Event, listed.polls = newCall(&request, at)
		hidesWork := (listed.isCommand() && !use.Exact) || (listed.Unknown && !listed.isPatch())
		if hidesWork || use.Tool == "" {
			return nil, true
		}
		l.calls = append(l.calls, listed)
	}
	return l, false
}

// passPatch steps over the patch that is next, which has a record of its own.
func (l *listing) passPatch(time int64) {
	l.next = min(l.next+1, len(l.calls))
	l.since = time
}

func (r *reader) addListedUpToPatch(run *scriptRun) {
	for l := run.listing; l.next < len(l.calls) && !l.calls[l.next].isPatch(); l.next++ {
		if listed := &l.calls[l.next]; listed.isCommand() {
			r.addListed(run, listed)
		}
	}
}

func (r *reader) addListed(run *scriptRun, listed *listedCall) {
	listed.Time = run.listing.since
	listed.step = r.add(listed.Event)
	toolcall.HandOver(run.call, listed.Event)
}

func (r *reader) readListedOutput(run *scriptRun, status string, printed []string) {
	l := run.listing
	l.printed = append(l.printed, printed...)
	toolcall.Retire(run.call)
	for _, listed := range l.calls {
		if origin := r.calls.running(listed.polls); origin != nil && !slices.Contains(run.call.Repeats, origin.id) {
			run.call.Repeats = append(run.call.Repeats, origin.id)
		}
	}

	if run.cell != "" {
		r.addListedUpToPatch(run)
		return
	}
	r.endListed(run, status == "Script completed")
	run.listing = nil // so that its output can be freed
}

// endListed adds the steps that are left, and gives each what the script printed of its result.
func (r *reader) endListed(run *scriptRun, isCompleted bool) {
	l := run.listing
	results, isMatched := l.results(isCompleted)
	if !isMatched {
		l.mergeCommands()
	}

	for r.addListedUpToPatch(run); isCompleted && l.next < len(l.calls); r.addListedUpToPatch(run) {
		// Codex recorded no end of this patch, so it may have failed in a way that the script caught.
		run.call.Unknown = true
		l.passPatch(l.since)
	}

	for i, listed := range l.calls {
		if listed.step != nil {
			r.addListedResult(listed.step, results[i])
		}
		if origin := r.calls.running(listed.polls); origin != nil && r.queue.Job(origin.id) != nil {
			r.addListedResult(r.queue.Job(origin.id), results[i])
		}
	}
}

// results returns one for each call. If the output cannot be shared out, the last command or poll has it all.
func (l *listing) results(isCompleted bool) (_ []result, isMatched bool) {
	results := make([]result, len(l.calls))
	if printed, ok := l.program.Match(l.printed); ok && isCompleted {
		for i := range printed {
			results[i] = resultOf(printed[i])
		}
		return results, true
	}

	all := strings.TrimPrefix(joinTexts(l.printed), "Script error:\n")
	last := -1
	for i, listed := range l.calls {
		if listed.isCommand() || (listed.polls != 0 && (last < 0 || !l.calls[last].isCommand())) {
			last = i
		}
	}

	if last >= 0 && len(l.calls) == 1 {
		results[last] = resultOf(script.Printed{script.Whole: all})
	} else if last >= 0 {
		results[last] = result{output: all}
	}
	return results, false
}

// mergeCommands makes one step of the commands after the last patch, whose outputs cannot be told apart.
// As in a shell script, it is then unknown which of them printed what.
func (l *listing) mergeCommands() {
	var merged []*listedCall
	for i := l.next; i < len(l.calls); i++ {
		if listed := &l.calls[i]; listed.isPatch() {
			merged = nil
		} else if listed.isCommand() {
			merged = append(merged, listed)
		}
	}
	if len(merged) < 2 {
		return
	}

	first := merged[0].Directory
	directory := first
	var lines []string
	for _, listed := range merged {
		if listed.Directory != directory {
			directory = listed.Directory
			lines = append(lines, "cd "+asTyped([]string{directory}))
		}
		lines = append(lines, listed.Command)
		listed.Command = ""
	}

	last := merged[len(merged)-1]
	last.Command = strings.Join(lines, "\n")
	last.Directory = first
}

// resultOf reads what a script printed of a command's result: the whole object, a report in text, or some fields.
func resultOf(printed script.Printed) result {
	whole := printed[script.Whole]
	var fields struct {
		Output   *string `json:"output"`
		ExitCode *int    `json:"exit_code"`
		Process  int64   `json:"session_id"`
	}

	found := parseResult(whole)
	if jsonl.Unmarshal([]byte(whole), &fields) == nil && fields.Output != nil {
		found = result{output: *fields.Output, process: fields.Process, hasStatus: fields.ExitCode != nil}
		if fields.ExitCode != nil {
			found.exitCode = *fields.ExitCode
		}
	}

	found.output += printed["output"]
	if code, err := strconv.Atoi(printed["exit_code"]); err == nil {
		found.exitCode = code
		found.hasStatus = true
	}
	if process, err := strconv.ParseInt(printed["session_id"], 10, 64); err == nil {
		found.process = process
	}
	return found
}

// addListedResult holds a command that outlives its script as a job, to which later scripts add by polling.
func (r *reader) addListedResult(step *transcript.Event, result result) {
	step.Output += result.output
	if result.process != 0 {
		r.calls.recent = remember(r.calls.recent, begunCall{id: step.CallID, process: result.process})
		r.queue.StartJob(step.CallID, step)
		return
	}

	// A script that prints only a command's output does not show whether it has ended, so a job stays held.
	result.end(step, r.time)
	step.ExitUnknown = !result.hasStatus && !step.Failed
	if result.hasStatus {
		r.queue.EndJob(step.CallID)
	}
}
