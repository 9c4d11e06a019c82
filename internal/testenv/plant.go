package testenv

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Markup is text that must stay text in every format.
const Markup = "<script>document.title='owned'</script><img src=/owned onerror=alert(1)> ping @octocat #1 www.shop.invalid\n" +
	"```\n# owned\n````\n</pre></details>[x](/owned) | ` \x1b[31mred\x1b]0;owned\x07 \u202e\n::error::owned\n  ::add-mask::x ##[error]owned\n/close"

// Excluded is what a planted session writes to .env.
const Excluded = "FLAVOUR=marzipan"

// Call is a call of one of omp's tools, with its result.
type Call struct {
	Tool      string
	Arguments map[string]any
	Output    string
}

// Plant writes the omp session id under home. It has text in its title, prompt, reply, edit, commands
// and output, after the given number of other steps, and calls. Plant then makes that session's
// commit, of notes.txt, in the repository dir.
func Plant(t testing.TB, home, dir, id, text string, steps int, calls ...Call) {
	t.Helper()
	type object = map[string]any
	var file strings.Builder
	now, entries := time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC), 0
	write := func(entry object) {
		now, entries = now.Add(time.Second), entries+1
		entry["timestamp"] = now.Format("2006-01-02T15:04:05.000Z")
		if err := json.NewEncoder(&file).Encode(entry); err != nil {
			t.Fatal(err)
		}
	}
	message := func(message object, content object) {
		message["content"] = []object{content}
		write(object{"type": "message", "id": fmt.Sprint(entries + 1), "parentId": fmt.Sprint(entries), "message": message})
	}
	call := func(tool string, arguments object, output string, failed bool) {
		callID := fmt.Sprint("call", entries)
		message(object{"role": "assistant"}, object{"type": "toolCall", "id": callID, "name": tool, "arguments": arguments})
		message(object{"role": "toolResult", "toolCallId": callID, "toolName": tool, "isError": failed}, object{"type": "text", "text": output})
	}
	write(object{"type": "session", "version": 3, "id": id, "cwd": dir, "title": text})
	message(object{"role": "user"}, object{"type": "text", "text": "Take notes.\n" + text})
	for i := range steps {
		call("bash", object{"command": fmt.Sprint("echo ", i)}, fmt.Sprintln(i), false)
	}
	for _, planted := range calls {
		call(planted.Tool, planted.Arguments, planted.Output, false)
	}
	message(object{"role": "assistant"}, object{"type": "text", "text": text})
	call("write", object{"path": ".env", "content": Excluded}, "done", false)
	call("write", object{"path": "notes.txt", "content": "remember the milk\n" + text}, "done", false)
	call("bash", object{"command": "go test ./... # " + text}, "--- FAIL: TestNotes\n"+text, true)

	WriteFile(t, filepath.Join(dir, "notes.txt"), "remember the milk\n"+text)
	WriteFile(t, filepath.Join(home, "message"), fmt.Sprintf("Note %.200s\n\nOmp-Session: %s\n", strings.SplitN(text, "\n", 2)[0], id))
	Git(t, dir, "add", "notes.txt")
	Git(t, dir, "commit", "--allow-empty", "--file", filepath.Join(home, "message"), "--date", now.Add(time.Second).Format(time.RFC3339))
	call("bash", object{"command": "git commit -F ../message # " + text}, "[main "+Git(t, dir, "rev-parse", "--short", "HEAD")+"] Note", false)
	WriteFile(t, filepath.Join(home, ".omp/agent/sessions/-shop", "2026-12-01T09-00-01-000Z_"+id+".jsonl"), file.String())
}
