package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

type ompSession struct {
	*lineFile
	stem, directory string
}

func newOmpRoot(g *generator) (string, func(project, directory string) session) {
	id := g.newID(7)
	name := strings.NewReplacer(":", "-", ".", "-").Replace(g.stamp()) + "_" + id

	return id, func(project, directory string) session {
		return beginOmp(g, filepath.Join(project, name), id, directory, false)
	}
}

func (s ompSession) subagent(number int) session {
	return beginOmp(s.generator, filepath.Join(s.stem, fmt.Sprintf("Worker%d", number)), s.newID(7), s.directory, true)
}

func beginOmp(g *generator, stem, id, directory string, isSubagent bool) ompSession {
	s := ompSession{g.create(stem + ".jsonl"), stem, directory}
	fmt.Fprintf(s.out, `{"type":"title","v":1,"title":"","updatedAt":%q,"pad":%q}`+"\n",
		g.stamp(), strings.Repeat(" ", 174))
	s.line("session", object{"version": 3, "id": id, "cwd": directory})
	s.line("model_change", object{"model": "mock/scripted"})

	prompt := g.words(10)
	if isSubagent {
		systemPrompt := strings.Repeat(g.words(14)+".\n", 220)
		s.line("session_init", object{"systemPrompt": systemPrompt, "task": prompt, "agent": "task"})
	}
	s.line("message", object{"message": object{"role": "user", "content": []object{{"type": "text", "text": prompt}}}})
	return s
}

func (s ompSession) read(path, output string) { s.call("read", object{"path": path}, output) }

func (s ompSession) write(path, content string) {
	s.call("write", object{"path": path, "content": content}, "Successfully wrote "+path)
}

func (s ompSession) run(command, output string) { s.call("bash", object{"command": command}, output) }

func (s ompSession) call(tool string, arguments object, output string) {
	id := fmt.Sprintf("call_%x", s.random.Uint64())
	s.line("message", object{"message": object{
		"role": "assistant", "model": "scripted", "provider": "mock", "api": "openai-completions",
		"stopReason": "toolUse",
		"content": []object{
			{"type": "text", "text": s.words(12)},
			{"type": "toolCall", "id": id, "name": tool, "arguments": arguments},
		},
		"usage": object{
			"input": 1200, "output": 40, "cacheRead": 0, "cacheWrite": 0, "totalTokens": 1240,
			"cost": object{"total": 0.0042},
		},
	}})

	s.line("custom", object{
		"customType": "tool_execution_start",
		"data":       object{"toolCallId": id, "toolName": tool, "startedAt": s.stamp()},
	})
	s.line("message", object{"message": object{
		"role": "toolResult", "toolCallId": id, "toolName": tool, "isError": false, "details": object{},
		"content": []object{{"type": "text", "text": output}},
	}})
}

func (s ompSession) end() {
	s.line("custom", object{"customType": "session_exit", "data": object{"reason": "dispose", "kind": "normal"}})
	s.close()
}
