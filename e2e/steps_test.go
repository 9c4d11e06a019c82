//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"strings"
)

// call calls the first of the named tools that the agent offers, with those arguments that the tool takes.
func (c *conversation) call(names string, arguments object) reply {
	for name := range strings.FieldsSeq(names) {
		if t, offered := c.tools[name]; offered {
			input := maps.Clone(arguments)
			maps.DeleteFunc(input, func(key string, _ any) bool { return t.parameters[key] == nil })
			return reply{calls: []call{{namespace: t.namespace, tool: name, input: input}}}
		}
	}
	return reply{}
}

func use(tool string, arguments object) step {
	return func(c *conversation) reply { return c.call(tool, arguments) }
}

// say ends the turn, or with a step, goes before that step's calls.
func say(text string, then ...step) step {
	return func(c *conversation) reply {
		r := reply{text: text}
		for _, step := range then {
			r.calls = append(r.calls, step(c).calls...)
		}
		return r
	}
}

// think puts reasoning before a step.
func think(thought string, then step) step {
	return func(c *conversation) reply {
		r := then(c)
		r.thought = thought
		return r
	}
}

// until skips a step once a call of the play has given a text.
func until(text string, next step) step {
	return func(c *conversation) reply {
		if strings.Contains(c.results(), text) {
			return reply{}
		}
		return next(c)
	}
}

// usesScripts is true under Codex's default models, which call the shell and apply_patch from a program.
func (c *conversation) usesScripts() bool {
	_, offered := c.tools["exec"]
	return offered
}

func (c *conversation) callFromScript(tool string, argument any) reply {
	script := fmt.Sprintf("text(await tools.%s(%s));", tool, marshal(argument))
	return reply{calls: []call{{tool: "exec", script: script}}}
}

func shell(command string) step {
	return func(c *conversation) reply {
		if c.usesScripts() {
			return c.callFromScript("exec_command", object{"cmd": command, "yield_time_ms": 30000})
		}
		arguments := object{"command": command, "cmd": command, "description": "Run a command", "yield_time_ms": 30000}
		return c.call("bash Bash shell exec_command run_shell_command", arguments)
	}
}

// commit makes a commit with a file of its own. The lock lets parallel agents take turns at the index.
func commit(subject string) step {
	file := strings.ReplaceAll(subject, " ", "-")
	return shell(fmt.Sprintf("echo %[1]s >%[1]s && flock README.md git add %[1]s && flock README.md git commit -m '%[2]s' -- %[1]s", file, subject))
}

// write makes a file with the agent's tool for that; path is absolute, or relative to the repository.
func write(path, content string) step {
	return func(c *conversation) reply {
		lines := "+" + strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+")
		patch := "*** Begin Patch\n*** Add File: " + path + "\n" + lines + "\n*** End Patch"
		if c.usesScripts() {
			return c.callFromScript("apply_patch", patch)
		}
		if _, codex := c.tools["exec_command"]; codex {
			return shell("apply_patch <<'EOF'\n" + patch + "\nEOF")(c)
		}
		return c.call("write Write create write_file", object{
			"path": path, "file_path": c.absolute(path), "filePath": path, "content": content, "file_text": content,
		})
	}
}

// absolute is for Qwen Code, which takes no relative path.
func (c *conversation) absolute(path string) string {
	if _, isQwen := c.tools["agent"]; isQwen && !filepath.IsAbs(path) {
		return filepath.Join(c.repo, path)
	}
	return path
}

func read(path string) step {
	return use("read Read", object{"path": path, "file_path": path, "filePath": path})
}

// replaceLines is omp's edit. It must name the tag that the last read or edit of the file gave.
func replaceLines(path string, first, last int, text string) step {
	return func(c *conversation) reply {
		tags := regexp.MustCompile(`\[[^\[\]]*`+regexp.QuoteMeta(path)+`#\w+\]`).FindAllString(c.results(), -1)
		if tags == nil {
			return reply{text: "The script must read " + path + " before it edits it."}
		}
		patch := fmt.Sprintf("%s\nPUT %d.=%d:\n+%s\n", tags[len(tags)-1], first, last, strings.ReplaceAll(text, "\n", "\n+"))
		return c.call("edit", object{"input": patch})
	}
}

// task is the work of one subagent. Only omp has isolated ones.
type task struct {
	name, prompt string
	isolated     bool
}

// spawn starts subagents side by side.
func spawn(tasks ...task) step {
	return func(c *conversation) (r reply) {
		var batch []object
		for _, t := range tasks {
			batch = append(batch, object{"name": t.name, "agent": "task", "task": t.prompt})
			if t.isolated {
				batch[len(batch)-1]["isolated"] = true
			}
			arguments := object{
				"prompt": t.prompt, "message": t.prompt, "description": t.name,
				"agent": "general", "subagent_type": "general", "run_in_background": false,
				"name": t.name, "agent_type": "general-purpose", "agent_name": "generalist",
			}
			if _, claudeCode := c.tools["Agent"]; claudeCode {
				arguments["subagent_type"] = "general-purpose"
				delete(arguments, "name") // that would make it a teammate
			}
			if _, isQwen := c.tools["agent"]; isQwen {
				arguments["subagent_type"] = "general-purpose"
			}
			r.calls = append(r.calls, c.call("Agent agent task subagent spawn_agent invoke_agent", arguments).calls...)
		}
		if omp := c.tools["task"].parameters["tasks"] != nil; omp {
			return c.call("task", object{"context": "A small web shop.", "tasks": batch})
		}
		return r
	}
}

// await waits for the nth subagent of the play, under Codex. The other agents wait by themselves.
func await(n int) step {
	return func(c *conversation) reply {
		ids := regexp.MustCompile(`"agent_id":"(.+?)"`).FindAllStringSubmatch(c.results(), -1)
		if n >= len(ids) {
			return reply{}
		}
		return c.call("wait_agent", object{"targets": ids[n][1:], "timeout_ms": 300000})
	}
}

// finish ends a subagent's work. That takes a call under Gemini CLI and omp, whose release 17 wraps it once more.
func finish(summary string) step {
	return func(c *conversation) reply {
		if _, isGemini := c.tools["complete_task"]; isGemini {
			return c.call("complete_task", object{"result": object{"response": summary}})
		}
		if _, omp := c.tools["yield"]; !omp {
			return reply{text: summary}
		}
		data := object{"summary": summary}
		return c.call("yield", object{"data": data, "result": object{"data": data}})
	}
}
