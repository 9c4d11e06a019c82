package testenv

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"
)

// Markup is text that must stay text in every format.
const Markup = "<script>document.title='owned'</script><img src=/owned onerror=alert(1)>" +
	" ping @octocat #1 www.shop.invalid\n" +
	"```\n# owned\n````\n</pre></details>[x](/owned) | ` \x1b[31mred\x1b]0;owned\x07 \u202e\n" +
	"::error::owned\n  ::add-mask::x ##[error]owned\n/close"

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
	session := &ompTranscript{t: t, now: time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC)}
	session.add(object{"type": "session", "version": 3, "id": id, "cwd": dir, "title": text})
	session.say("user", "Take notes.\n"+text)

	for i := range steps {
		session.call(Call{"bash", object{"command": fmt.Sprint("echo ", i)}, fmt.Sprintln(i)}, false)
	}
	for _, planted := range calls {
		session.call(planted, false)
	}

	notes := "remember the milk\n" + text
	session.say("assistant", text)
	session.call(Call{"write", object{"path": ".env", "content": Excluded}, "done"}, false)
	session.call(Call{"write", object{"path": "notes.txt", "content": notes}, "done"}, false)
	session.call(Call{"bash", object{"command": "go test ./... # " + text}, "--- FAIL: TestNotes\n" + text}, true)

	// The commit is dated to the call that makes it.
	firstLine, _, _ := strings.Cut(text, "\n")
	messageFile := filepath.Join(home, "message")
	date := session.now.Add(time.Second).Format(time.RFC3339)
	WriteFile(t, filepath.Join(dir, "notes.txt"), notes)
	WriteFile(t, messageFile, fmt.Sprintf("Note %.200s\n\nOmp-Session: %s\n", firstLine, id))
	Git(t, dir, "add", "notes.txt")
	Git(t, dir, "commit", "--allow-empty", "--file", messageFile, "--date", date)

	output := "[main " + Git(t, dir, "rev-parse", "--short", "HEAD") + "] Note"
	session.call(Call{"bash", object{"command": "git commit -F ../message # " + text}, output}, false)

	name := "2026-12-01T09-00-01-000Z_" + id + ".jsonl"
	WriteFile(t, filepath.Join(home, ".omp/agent/sessions/-shop", name), session.text.String())
}

type object = map[string]any

// ompTranscript builds a file in omp's format, with an entry each second.
type ompTranscript struct {
	t       testing.TB
	text    strings.Builder
	now     time.Time
	entries int
}

func (o *ompTranscript) add(entry object) {
	o.entries++
	o.now = o.now.Add(time.Second)

	entry["timestamp"] = o.now.Format("2006-01-02T15:04:05.000Z")
	if err := json.NewEncoder(&o.text).Encode(entry); err != nil {
		o.t.Fatal(err)
	}
}

func (o *ompTranscript) addMessage(message, content object) {
	message["content"] = []object{content}
	o.add(object{
		"type":     "message",
		"id":       fmt.Sprint(o.entries + 1),
		"parentId": fmt.Sprint(o.entries),
		"message":  message,
	})
}

func (o *ompTranscript) say(role, text string) {
	o.addMessage(object{"role": role}, object{"type": "text", "text": text})
}

func (o *ompTranscript) call(call Call, failed bool) {
	id := fmt.Sprint("call", o.entries)
	o.addMessage(
		object{"role": "assistant"},
		object{"type": "toolCall", "id": id, "name": call.Tool, "arguments": call.Arguments},
	)
	o.addMessage(
		object{"role": "toolResult", "toolCallId": id, "toolName": call.Tool, "isError": failed},
		object{"type": "text", "text": call.Output},
	)
}
