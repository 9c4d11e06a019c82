package qwen

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"provenance/agent/internal/genai"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// events streams a transcript. Each row takes one place in Seq.
func events(ctx context.Context, path string) iter.Seq2[transcript.Event, error] {
	return jsonl.Events(ctx, path, func(queue *toolcall.Queue) func(*jsonl.Line[row]) {
		place, _ := placeOf(path)
		r := &reader{Reader: genai.NewReader(queue), path: path, isSubagent: place.agentID != ""}

		// A subagent's rows do not name the model. A root has no such file, and Load reports a broken one.
		var meta subagent
		_ = jsonl.ReadFile(metaFile(path), &meta)
		r.Model = meta.Flags.Model

		return r.read
	})
}

type reader struct {
	*genai.Reader
	path       string
	isSubagent bool
	// scriptCalls has the calls of a subagent's scripts, by the script's id. It is nil until one has ended.
	scriptCalls map[string][]genai.NestedCall
	// lastCounted is the usage that telemetry gave for the response that is about to come.
	lastCounted transcript.Usage
}

func (r *reader) read(line *jsonl.Line[row]) {
	row := &line.Value
	if !line.Joined {
		r.Seq++
	}
	r.Time = cmp.Or(int64(row.Timestamp), r.Time)
	r.Directory = cmp.Or(row.Directory, r.Directory)
	r.Copied = row.ForkedFrom != nil

	if damage := cmp.Or(line.Damage, line.Damaged(row.check())); damage != nil {
		r.AddDamage(damage)
		return
	}

	switch {
	case row.isTyped():
		r.AddUserMessage(row.typedText())
	case row.Type == "user":
		r.AddNote(row.text())
	case row.Type == "assistant":
		r.readResponse(row)
	case row.Type == "tool_result":
		r.readResults(row)
	case row.Subtype == "chat_compression":
		r.AddNote("Compacted.")
	case row.Subtype == "ui_telemetry":
		r.readTelemetry(&row.Payload.Event)
	case row.Type != "system":
		r.AddDamage(line.UnknownKind(row.Type))
	}
}

// check finds what a row lacks, without which an event would be lost unnoticed.
func (r row) check() error {
	isMessage := r.Type == "user" || r.Type == "assistant" || r.Type == "tool_result"
	switch {
	case r.Type == "":
		return errors.New("a row without a type")
	case isMessage && (r.Message == nil || r.Message.Parts == nil):
		return errors.New("a message without parts")
	default:
		return nil
	}
}

// readResponse takes a whole response, or in a subagent a piece of one. Only the first piece has the usage.
func (r *reader) readResponse(row *row) {
	r.Model = cmp.Or(row.Model, r.Model)
	if row.Usage != nil {
		r.BeginResponse()
		r.Spend(row.Usage.tokens().Beyond(r.lastCounted))
		r.lastCounted = transcript.Usage{}
	}

	for _, part := range row.Message.Parts {
		if part.IsThought {
			r.Think(part.Text)
		}
	}
	r.AddReply(row.text())
	for _, part := range row.Message.Parts {
		if part.Call != nil {
			r.StartCall(*part.Call)
		}
	}
}

func (r *reader) readResults(row *row) {
	for _, part := range row.Message.Parts {
		if part.Response == nil {
			continue
		}

		if r.isSubagent && part.Response.Tool == "exec" {
			r.addCallsOf(part.Response.CallID)
		}
		r.EndCall(genai.Result{Response: *part.Response, NeverRan: row.Result.Execution == "not_started"})
	}
}
