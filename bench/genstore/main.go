// Command genstore writes omp sessions in the shape of real ones, for the benchmarks.
//
//	genstore -dir STORE -sessions 10000                   a store: roots, each with 0 to 8 subagents
//	genstore -dir STORE -bytes 1000000 -children 3        one tree whose root has that size
//
// It prints a line for each root that ran in -cwd: its id, and the second and subject of its commit.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

var (
	dir      = flag.String("dir", "", "the sessions directory")
	cwd      = flag.String("cwd", "/home/dev/shop", "where one root in twenty ran")
	sessions = flag.Int("sessions", 1, "how many sessions, at least")
	size     = flag.Int("bytes", 0, "the size of a root; by default it has one round of calls")
	children = flag.Int("children", -1, "subagents of each root; by default 0 to 8")
	seed     = flag.Uint64("seed", 1, "gives other ids and times")
)

type object = map[string]any

func main() {
	flag.Parse()
	g := generator{random: rand.New(rand.NewPCG(*seed, 0)), now: time.Unix(1_700_000_000+int64(*seed)*20_000_000, 0).UTC()}
	for made, n := 0, 0; made < *sessions; n++ {
		count := *children
		if count < 0 {
			count = g.random.IntN(9)
		}
		directory := *cwd
		if n%20 != 0 {
			directory = fmt.Sprintf("/home/dev/project-%d", n%200)
		}
		id, subject := g.newID(), fmt.Sprintf("Change %d: %s", n, g.words(4))
		name := strings.NewReplacer(":", "-", ".", "-").Replace(g.stamp()) + "_" + id
		stem := filepath.Join(*dir, strings.ReplaceAll(directory, "/", "-"), name)
		root := g.begin(stem, id, directory, false)
		for child := range count {
			subagent := g.begin(filepath.Join(stem, fmt.Sprintf("Worker%d", child)), g.newID(), directory, true)
			subagent.work()
			subagent.end()
		}
		for root.work(); root.written < *size; {
			root.work()
		}
		if directory == *cwd {
			fmt.Println(id, g.now.Add(400*time.Millisecond).Unix(), subject)
		}
		root.call("bash", object{"command": "git commit -qam '" + subject + "'"}, "(no output)")
		root.end()
		made += 1 + count
	}
}

type generator struct {
	random *rand.Rand
	now    time.Time
}

func (g *generator) stamp() string { return g.now.Format("2006-01-02T15:04:05.000Z") }

func (g *generator) newID() string {
	ms := g.now.UnixMilli()
	return fmt.Sprintf("%08x-%04x-7%03x-%04x-%012x", ms>>16, ms&0xffff, g.random.IntN(1<<12), 0x8000|g.random.IntN(1<<14), g.random.Int64N(1<<48))
}

var vocabulary = strings.Fields("cart total tax round invoice order price refund coupon stock rate cents ledger checkout parse render cache retry limit test")

func (g *generator) words(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = vocabulary[g.random.IntN(len(vocabulary))]
	}
	return strings.Join(words, " ")
}

// code returns text with as many escapes as source code has in JSON.
func (g *generator) code(lines int) string {
	var text strings.Builder
	for line := range lines {
		fmt.Fprintf(&text, "%d:\tresult, err := %s(ctx, %q)\n", line+1, g.words(1), g.words(2))
	}
	return text.String()
}

type session struct {
	*generator
	file    *os.File
	out     *bufio.Writer
	written int
}

func (g *generator) begin(stem, id, directory string, isSubagent bool) *session {
	if err := os.MkdirAll(filepath.Dir(stem), 0o755); err != nil {
		log.Fatal(err)
	}
	file, err := os.Create(stem + ".jsonl")
	if err != nil {
		log.Fatal(err)
	}
	s := &session{generator: g, file: file, out: bufio.NewWriter(file)}
	fmt.Fprintf(s.out, `{"type":"title","v":1,"title":"","updatedAt":%q,"pad":%q}`+"\n", g.stamp(), strings.Repeat(" ", 174))
	s.entry("session", object{"version": 3, "id": id, "cwd": directory})
	s.entry("model_change", object{"model": "mock/scripted"})
	prompt := g.words(10)
	if isSubagent {
		s.entry("session_init", object{"systemPrompt": strings.Repeat(g.words(14)+".\n", 220), "task": prompt, "agent": "task"})
	}
	s.entry("message", object{"message": object{"role": "user", "content": []object{{"type": "text", "text": prompt}}}})
	return s
}

func (s *session) entry(kind string, fields object) {
	encoded, err := json.Marshal(fields)
	if err != nil {
		log.Fatal(err)
	}
	n, _ := fmt.Fprintf(s.out, `{"type":%q,"timestamp":%q,%s`+"\n", kind, s.stamp(), encoded[1:]) // Flush reports errors
	s.written += n
	s.now = s.now.Add(400 * time.Millisecond)
}

func (s *session) call(tool string, arguments object, output string) {
	id := fmt.Sprintf("call_%x", s.random.Uint64())
	s.entry("message", object{"message": object{
		"role": "assistant", "model": "scripted", "provider": "mock", "api": "openai-completions", "stopReason": "toolUse",
		"content": []object{{"type": "text", "text": s.words(12)}, {"type": "toolCall", "id": id, "name": tool, "arguments": arguments}},
		"usage":   object{"input": 1200, "output": 40, "cacheRead": 0, "cacheWrite": 0, "totalTokens": 1240, "cost": object{"total": 0.0042}},
	}})
	s.entry("custom", object{"customType": "tool_execution_start", "data": object{"toolCallId": id, "toolName": tool, "startedAt": s.stamp()}})
	s.entry("message", object{"message": object{
		"role": "toolResult", "toolCallId": id, "toolName": tool, "isError": false, "details": object{}, "content": []object{{"type": "text", "text": output}},
	}})
}

// work is one round of reading, writing and testing.
func (s *session) work() {
	path := s.words(1) + "/" + s.words(1) + ".go"
	s.call("read", object{"path": path}, s.code(20+s.random.IntN(200)))
	s.call("write", object{"path": path, "content": s.code(10)}, "Successfully wrote "+path)
	s.call("bash", object{"command": "go test ./..."}, strings.Repeat("ok  \tshop/cart\t0.01s\n", 8))
}

func (s *session) end() {
	s.entry("custom", object{"customType": "session_exit", "data": object{"reason": "dispose", "kind": "normal"}})
	if err := errors.Join(s.out.Flush(), s.file.Close()); err != nil {
		log.Fatal(err)
	}
}
