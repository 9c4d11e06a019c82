package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// claude VERB ARGS... plays one step of the Claude Code session $SESSION, in the current directory.
// It appends the step to the transcript, and does to the files what the step says. Each step takes ten
// seconds of git's clock, which `at` must have set. In a text, \n is a line break.
//
//	claude ask TEXT                 the person's prompt
//	claude say TEXT                 the model's reply
//	claude think TEXT REPLY         the model's reasoning, and the reply that follows it
//	claude write FILE TEXT
//	claude edit FILE OLD NEW
//	claude run COMMAND              runs it with sh
//	claude saw COMMAND OUTPUT       only records it
//
// With ! before it, a call is recorded as failed. Every response of the model costs 100 input tokens.
func init() {
	scriptCommands["claude"] = func(ts *testscript.TestScript, failed bool, args []string) {
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], `\n`, "\n")
		}
		seconds, err := strconv.ParseInt(strings.Fields(ts.Getenv("GIT_COMMITTER_DATE"))[0][1:], 10, 64)
		ts.Check(err)

		step := playedStep{ts: ts, seconds: seconds, failed: failed}
		step.play(args[0], args[1:])
		scriptCommands["at"](ts, false, []string{strconv.FormatInt(seconds+10, 10)})
	}
}

type object = map[string]any

type playedStep struct {
	ts      *testscript.TestScript
	seconds int64
	failed  bool
}

func (s playedStep) play(verb string, args []string) {
	ts := s.ts
	switch verb {
	case "ask":
		s.row("user", object{"type": "text", "text": args[0]})
	case "say":
		s.row("assistant", object{"type": "text", "text": args[0]})
	case "think":
		s.row("assistant", object{"type": "thinking", "thinking": args[0]})
		s.row("assistant", object{"type": "text", "text": args[1]})
	case "write":
		s.change(args[0], args[1])
		s.call("Write", object{"file_path": ts.MkAbs(args[0]), "content": args[1]}, "done")
	case "edit":
		s.change(args[0], strings.Replace(ts.ReadFile(args[0]), args[1], args[2], 1))
		s.call("Edit", object{"file_path": ts.MkAbs(args[0]), "old_string": args[1], "new_string": args[2]}, "done")
	case "run":
		if err := ts.Exec("sh", "-c", args[0]); (err != nil) != s.failed {
			ts.Fatalf("%s: %v\n%s", args[0], err, ts.ReadFile("stderr"))
		}
		s.call("Bash", object{"command": args[0]}, ts.ReadFile("stdout"))
	case "saw":
		s.call("Bash", object{"command": args[0]}, args[1])
	default:
		ts.Fatalf("no such step: %s", verb)
	}
}

func (s playedStep) change(file, content string) {
	if !s.failed {
		s.ts.Check(os.MkdirAll(filepath.Dir(s.ts.MkAbs(file)), 0o755))
		s.ts.Check(os.WriteFile(s.ts.MkAbs(file), []byte(content), 0o644))
	}
}

func (s playedStep) call(tool string, input object, output string) {
	id := fmt.Sprint("call", s.seconds)
	s.row("assistant", object{"type": "tool_use", "id": id, "name": tool, "input": input})
	s.seconds++
	s.row("user", object{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": s.failed})
}

func (s playedStep) row(role string, content object) {
	session := s.ts.Getenv("SESSION")
	id := fmt.Sprint(session, "-", s.seconds)
	message := object{"role": role, "content": []object{content}}
	if role == "assistant" {
		message["id"] = id
		message["model"] = s.ts.Getenv("MODEL")
		message["usage"] = object{"input_tokens": 100}
	}

	path := filepath.Join(s.ts.Getenv("HOME"), ".claude/projects/-shop", session+".jsonl")
	s.ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	s.ts.Check(err)
	defer file.Close()

	s.ts.Check(json.NewEncoder(file).Encode(object{
		"type": role, "uuid": fmt.Sprint(id, content["type"]), "sessionId": session, "cwd": s.ts.MkAbs("."), "message": message,
		"timestamp": time.Unix(s.seconds, 0).UTC().Format("2006-01-02T15:04:05.000Z"),
	}))
}
