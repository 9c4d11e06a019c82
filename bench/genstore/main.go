// Command genstore writes sessions in the shape of real ones, for the benchmarks.
//
//	genstore -dir STORE -sessions 10000                   a store: roots, each with 0 to 8 subagents
//	genstore -dir STORE -bytes 1000000 -children 3        one tree whose root has that size
//	genstore -dir STORE -history 1000 | git fast-import   a history, and the sessions that wrote it
//
// Without -history, it prints a line for each root that ran in -cwd:
// its id, and the second and subject of its commit.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"
)

var (
	dir      = flag.String("dir", "", "the sessions directory")
	agent    = flag.String("agent", "omp", "whose format to write: omp or claude-code")
	cwd      = flag.String("cwd", "/home/dev/shop", "where one root in twenty ran")
	sessions = flag.Int("sessions", 1, "how many sessions, at least")
	size     = flag.Int("bytes", 0, "the size of a root; by default it has one round of calls")
	children = flag.Int("children", -1, "subagents of each root; by default 0 to 8")
	commits  = flag.Int("history", 0, "how many commits to print for git fast-import, with a session each")
	seed     = flag.Uint64("seed", 1, "gives other ids and times")
)

type object = map[string]any

// session writes one transcript in an agent's format.
type session interface {
	subagent(number int) session
	read(path, output string)
	write(path, content string)
	run(command, output string)
	size() int
	end()
}

// format names a new root, and returns what starts its transcript in a project's directory.
type format func(g *generator) (id string, begin func(project, directory string) session)

var formats = map[string]format{"omp": newOmpRoot, "claude-code": newClaudeRoot}

func main() {
	flag.Parse()
	if formats[*agent] == nil {
		log.Fatalf("invalid agent %q: want omp or claude-code", *agent)
	}

	g := &generator{
		random: rand.New(rand.NewPCG(*seed, 0)),
		now:    time.Unix(1_700_000_000+int64(*seed)*20_000_000, 0).UTC(),
	}
	if *commits > 0 {
		g.history(*commits)
		return
	}
	for made, number := 0, 0; made < *sessions; number++ {
		made += g.tree(number)
	}
}

// tree writes a root with its subagents, and returns how many sessions that made.
func (g *generator) tree(number int) int {
	subagents := *children
	if subagents < 0 {
		subagents = g.random.IntN(9)
	}
	directory := *cwd
	if number%20 != 0 {
		directory = fmt.Sprintf("/home/dev/project-%d", number%200)
	}

	id, begin := formats[*agent](g)
	subject := fmt.Sprintf("Change %d: %s", number, g.words(4))
	root := begin(filepath.Join(*dir, strings.ReplaceAll(directory, "/", "-")), directory)

	for child := range subagents {
		subagent := root.subagent(child)
		g.work(subagent)
		subagent.end()
	}

	g.work(root)
	for root.size() < *size {
		g.work(root)
	}

	if directory == *cwd {
		fmt.Println(id, g.now.Add(step).Unix(), subject)
	}
	root.run("git commit -qam '"+subject+"'", "(no output)")
	root.end()
	return 1 + subagents
}

// work is one round of reading, writing and testing.
func (g *generator) work(s session) {
	path := g.words(1) + "/" + g.words(1) + ".go"
	s.read(path, g.code(20+g.random.IntN(200)))
	s.write(path, g.code(10))
	s.run("go test ./...", strings.Repeat("ok  \tshop/cart\t0.01s\n", 8))
}

// generator makes the same store from the same seed.
type generator struct {
	random *rand.Rand
	now    time.Time
}

func (g *generator) stamp() string { return g.now.Format("2006-01-02T15:04:05.000Z") }

// newID returns a UUID that starts with the time, whichever version it claims to be.
func (g *generator) newID(version int) string {
	ms := g.now.UnixMilli()
	return fmt.Sprintf("%08x-%04x-%d%03x-%04x-%012x",
		ms>>16, ms&0xffff, version, g.random.IntN(1<<12), 0x8000|g.random.IntN(1<<14), g.random.Int64N(1<<48))
}

var vocabulary = strings.Fields(`cart total tax round invoice order price refund coupon stock rate cents ledger
	checkout parse render cache retry limit test`)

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

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
