package toolcall

import (
	"maps"
	"strings"

	"provenance/transcript"
)

// A call that never gets its result must not hold back the rest of the transcript.
const (
	maxHeldEvents = 512
	maxHeldBytes  = 16 << 20
)

// Queue keeps events in order while calls wait for results that later lines bring.
type Queue struct {
	held []*transcript.Event
	// abandoned counts the events at the front that wait no longer.
	abandoned int
	lastSeq   int64
	// jobs has the held calls that went to the background, by the agent's name for the job.
	jobs map[string]*transcript.Event
	// jobCalls has the CallID of every job, also of those that are no longer held.
	jobCalls map[string]string

	// reasoning and unspent go on the model's next event.
	reasoning []string
	unspent   transcript.Usage
}

// Add appends an event, and returns it as it is held.
// A call without an EndTime is held until it gets one through [Queue.Call].
// Where two events have one place in the file, the second takes the next Seq.
func (q *Queue) Add(event transcript.Event) *transcript.Event {
	event.Seq = max(event.Seq, q.lastSeq+1)
	q.lastSeq = event.Seq

	if IsModels(event) {
		event.Reasoning = strings.Join(q.reasoning, "\n\n")
		event.Usage = event.Usage.Add(q.unspent)
		q.unspent = transcript.Usage{}
	}
	if IsModels(event) || event.Kind == transcript.Prompt {
		q.reasoning = nil
	}

	q.held = append(q.held, &event)
	return &event
}

// Think notes a piece of the reasoning that leads to the model's next event.
func (q *Queue) Think(text string) {
	if text = strings.TrimSpace(text); text != "" {
		q.reasoning = append(q.reasoning, text)
	}
}

// Spend counts tokens for the model's next event or, if there is none, for the last event of all.
func (q *Queue) Spend(usage transcript.Usage) { q.unspent = q.unspent.Add(usage) }

// Settle gives what has been spent to the latest event, for an agent that counts a response's tokens after it.
func (q *Queue) Settle() {
	if len(q.held) > 0 {
		latest := q.held[len(q.held)-1]
		latest.Usage = latest.Usage.Add(q.unspent)
		q.unspent = transcript.Usage{}
	}
}

// Call returns the held call with the given id, to be completed, or nil.
func (q *Queue) Call(id string) *transcript.Event {
	for _, event := range q.held {
		if event.Running() && event.CallID == id {
			return event
		}
	}
	return nil
}

// Abandon gives up on the results of all calls so far, as when the model begins its next turn.
// Jobs go on waiting.
func (q *Queue) Abandon() { q.abandoned = len(q.held) }

// StartJob notes that a held call went to the background. It stays held until [Queue.EndJob].
func (q *Queue) StartJob(job string, call *transcript.Event) {
	if q.jobs == nil {
		q.jobs = map[string]*transcript.Event{}
		q.jobCalls = map[string]string{}
	}
	q.jobs[job] = call
	q.jobCalls[job] = call.CallID
}

// Job returns the held call that went to the background under a name, or nil.
func (q *Queue) Job(job string) *transcript.Event { return q.jobs[job] }

// EndJob lets a job's call go.
func (q *Queue) EndJob(job string) { delete(q.jobs, job) }

// CallsOf returns the CallIDs of the known ones among jobs, for [transcript.Event.Repeats].
func (q *Queue) CallsOf(jobs ...string) []string {
	var ids []string
	for _, job := range jobs {
		if id, known := q.jobCalls[job]; known {
			ids = append(ids, id)
		}
	}
	return ids
}

// Release yields the events at the front that wait for nothing. It returns false if yield does.
// The latest event waits for [Queue.Settle].
func (q *Queue) Release(yield func(transcript.Event, error) bool) bool { return q.release(1, yield) }

func (q *Queue) release(keep int, yield func(transcript.Event, error) bool) bool {
	for len(q.held) > keep {
		if q.frontWaits() && !q.overfull() {
			break
		}

		event := q.held[0]
		q.held[0] = nil
		q.held = q.held[1:]
		q.abandoned = max(q.abandoned-1, 0)
		maps.DeleteFunc(q.jobs, func(_ string, call *transcript.Event) bool { return call == event })

		// A call that failed changed nothing, unless it is a script that got some way.
		event.Unknown = event.Unknown && (event.Kind != transcript.Tool || !event.Failed || event.Command != "")

		if !yield(*event, nil) {
			return false
		}
	}
	return true
}

// Drain yields all that is held, at the end of a transcript.
func (q *Queue) Drain(yield func(transcript.Event, error) bool) bool {
	clear(q.jobs)
	q.Abandon()
	q.Settle()
	return q.release(0, yield)
}

func (q *Queue) frontWaits() bool {
	for _, call := range q.jobs {
		if call == q.held[0] {
			return true
		}
	}
	return q.abandoned == 0 && q.held[0].Running()
}

func (q *Queue) overfull() bool {
	size := 0
	for _, event := range q.held {
		size += len(event.Text) + len(event.Output)
	}
	return len(q.held) > maxHeldEvents || size > maxHeldBytes
}
