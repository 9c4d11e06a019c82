package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
)

type claudeSession struct {
	*lineFile
	// stem is the root's path without its extension.
	stem, rootID, directory string
	// agentID is empty for a root.
	agentID string
	lastRow any
}

func newClaudeRoot(g *generator) (string, func(project, directory string) session) {
	id := g.newID(4)

	return id, func(project, directory string) session {
		stem := filepath.Join(project, id)
		s := &claudeSession{lineFile: g.create(stem + ".jsonl"), stem: stem, rootID: id, directory: directory}
		s.row("progress", object{"data": object{"type": "hook_progress", "hookEvent": "SessionStart"}})
		s.ask()
		return s
	}
}

func (s *claudeSession) subagent(number int) session {
	child := &claudeSession{rootID: s.rootID, directory: s.directory}
	child.agentID = fmt.Sprintf("a%016x", s.random.Uint64())
	stem := filepath.Join(s.stem, "subagents", "agent-"+child.agentID)
	child.lineFile = s.create(stem + ".jsonl")

	meta := fmt.Appendf(nil, `{"agentType":"general-purpose","description":"Worker %d","spawnDepth":1}`, number)
	must(os.WriteFile(stem+".meta.json", meta, 0o600))

	child.ask()
	return child
}

// row adds the fields that every message has.
func (s *claudeSession) row(kind string, fields object) {
	id := s.newID(4)
	maps.Copy(fields, object{
		"uuid": id, "parentUuid": s.lastRow, "sessionId": s.rootID, "cwd": s.directory, "gitBranch": "main",
		"isSidechain": s.agentID != "", "userType": "external", "version": "2.1.37",
	})
	if s.agentID != "" {
		fields["agentId"] = s.agentID
	}

	s.lastRow = id
	s.line(kind, fields)
}

func (s *claudeSession) ask() {
	s.row("user", object{"message": object{"role": "user", "content": s.words(10)}})
}

func (s *claudeSession) answer(block object) {
	s.row("assistant", object{"message": object{
		"role": "assistant", "type": "message", "model": "scripted", "id": fmt.Sprintf("msg_%x", s.random.Uint64()),
		"content": []object{block},
		"usage":   object{"input_tokens": 3, "output_tokens": 40, "cache_read_input_tokens": 1200},
	}})
}

func (s *claudeSession) read(path, output string) {
	s.call("Read", object{"file_path": s.directory + "/" + path}, output)
}

func (s *claudeSession) write(path, content string) {
	s.call("Write", object{"file_path": s.directory + "/" + path, "content": content}, "File created at: "+path)
}

func (s *claudeSession) run(command, output string) {
	s.call("Bash", object{"command": command}, output)
}

func (s *claudeSession) call(tool string, input object, output string) {
	id := fmt.Sprintf("toolu_%x", s.random.Uint64())
	s.answer(object{"type": "tool_use", "id": id, "name": tool, "input": input})

	// Claude Code keeps each result twice.
	result := object{"type": "tool_result", "tool_use_id": id, "content": output}
	s.row("user", object{
		"message":       object{"role": "user", "content": []object{result}},
		"toolUseResult": object{"stdout": output},
	})
}

func (s *claudeSession) end() {
	s.answer(object{"type": "text", "text": s.words(12)})
	s.close()
}
