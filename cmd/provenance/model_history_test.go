package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"provenance/internal/testenv"
)

// madeHistory is a repository and its transcripts, made at random, in which the writer of every line is known.
type madeHistory struct {
	t         *testing.T
	random    *rand.Rand
	home, dir string
	variables []string
	clock     int64

	sessions []*madeSession
	// files is the worktree. Each line's text is unique.
	files map[string][]string
	// writers has the step behind each line of an agent's, by its text without spaces.
	writers map[string]madeStep
	// fresh has the same keys for the lines that are not committed yet.
	fresh map[string]bool
	// removers has, by the subject of a commit that only removes lines, the root that did so.
	removers map[string]string
	names    int
}

type madeSession struct {
	// agentID is empty for a root.
	rootID, agentID string
	rows            int64
}

type madeStep struct {
	rootID     string
	isSubagent bool
	seq        int64
}

func lineKey(text string) string { return strings.Join(strings.Fields(text), "") }

func newMadeHistory(t *testing.T, seed uint64) *madeHistory {
	home := filepath.Join(t.TempDir(), "home")
	variables, err := testenv.NewHome(home)
	if err != nil {
		t.Fatal(err)
	}
	h := &madeHistory{
		t: t, random: rand.New(rand.NewPCG(seed, 0)), home: home, dir: filepath.Join(home, "shop"), clock: 1798000000,
		variables: append(variables, "PATH="+os.Getenv("PATH")),
		files:     map[string][]string{}, writers: map[string]madeStep{}, fresh: map[string]bool{}, removers: map[string]string{},
	}

	for i := range 3 {
		h.sessions = append(h.sessions, &madeSession{rootID: fmt.Sprintf("00000000-0000-4000-8000-%012d", i)})
	}
	h.sessions = append(h.sessions, &madeSession{rootID: h.sessions[0].rootID, agentID: "a1b2c3d4e5f60718"})

	for _, file := range []string{"tax/rates.py", "tax/round.py", "cart/total.py"} {
		h.save(file, h.newLines(12))
	}
	h.shell("git init -q && git add -A && git commit -qm Open && git tag start")
	clear(h.fresh)
	for _, session := range h.sessions {
		h.row(session, "user", object{"type": "text", "text": "Work on the shop."})
	}
	return h
}

// shell runs a command line in the repository, at the time of the clock.
func (h *madeHistory) shell(command string) string {
	h.t.Helper()
	date := fmt.Sprintf("@%d +0000", h.clock)
	cmd := exec.Command("sh", "-ec", command)
	cmd.Dir, cmd.Env = h.dir, append(slices.Clone(h.variables), "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)

	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		h.t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return string(out)
}

func (h *madeHistory) row(s *madeSession, role string, content object) {
	file := filepath.Join(h.home, ".claude/projects/-shop", s.rootID+".jsonl")
	s.rows++
	row := object{
		"type": role, "uuid": fmt.Sprint(s.rootID, s.agentID, "-", s.rows), "sessionId": s.rootID, "cwd": h.dir,
		"timestamp": time.Unix(h.clock, 0).UTC().Format(time.RFC3339), "message": object{"role": role, "content": []object{content}},
	}
	if s.agentID != "" {
		file = filepath.Join(strings.TrimSuffix(file, ".jsonl"), "subagents", "agent-"+s.agentID+".jsonl")
		row["agentId"], row["isSidechain"] = s.agentID, true
	}

	earlier, _ := os.ReadFile(file) // there is none at first
	line, err := json.Marshal(row)
	if err != nil {
		h.t.Fatal(err)
	}
	testenv.WriteFile(h.t, file, string(earlier)+string(line)+"\n")
}

// call records a call that wrote some lines.
func (h *madeHistory) call(s *madeSession, tool string, input object, output string, written []string) {
	id := fmt.Sprint("call", h.clock)
	h.row(s, "assistant", object{"type": "tool_use", "id": id, "name": tool, "input": input})
	for _, line := range written {
		h.writers[lineKey(line)] = madeStep{s.rootID, s.agentID != "", s.rows}
	}

	h.clock++
	h.row(s, "user", object{"type": "tool_result", "tool_use_id": id, "content": output})
	h.clock += 20
}

func (h *madeHistory) run(s *madeSession, command string) {
	h.call(s, "Bash", object{"command": command}, h.shell(command), nil)
}

func (h *madeHistory) newName() string {
	words := strings.Fields("coupon ledger refund basket parcel invoice stock margin courier tariff")
	h.names++
	return fmt.Sprintf("%s_%s_%d", pick(h, words), pick(h, words), h.names)
}

func (h *madeHistory) newLines(count int) (lines []string) {
	for range count {
		line := fmt.Sprintf("%s = %s(%s, %d)\n", h.newName(), h.newName(), h.newName(), h.random.IntN(1000))
		h.fresh[lineKey(line)] = true
		lines = append(lines, line)
	}
	return lines
}

func pick[T any](h *madeHistory, choices []T) T { return choices[h.random.IntN(len(choices))] }

func (h *madeHistory) anyFile() string { return pick(h, slices.Sorted(maps.Keys(h.files))) }

func (h *madeHistory) save(file string, lines []string) {
	h.files[file] = lines
	testenv.WriteFile(h.t, filepath.Join(h.dir, file), strings.Join(lines, ""))
}

// edit puts four lines after an old one, or in place of one that is committed.
func (h *madeHistory) edit(s *madeSession) {
	file := h.anyFile()
	lines := h.files[file]
	at := h.random.IntN(len(lines))

	written := h.newLines(4)
	replacement := written
	if h.fresh[lineKey(lines[at])] || h.random.IntN(2) == 0 {
		replacement = append([]string{lines[at]}, written...)
	}
	input := object{"file_path": filepath.Join(h.dir, file), "old_string": lines[at], "new_string": strings.Join(replacement, "")}
	h.save(file, slices.Concat(lines[:at], replacement, lines[at+1:]))
	h.call(s, "Edit", input, "done", written)
}

// create writes a file in a new directory, with a tool or a here-document, and may then move either.
func (h *madeHistory) create(s *madeSession) {
	file, lines := h.newName()+"/"+h.newName()+".py", h.newLines(8)
	h.save(file, lines)
	if content := strings.Join(lines, ""); h.random.IntN(2) == 0 {
		h.call(s, "Write", object{"file_path": filepath.Join(h.dir, file), "content": content}, "done", lines)
	} else {
		h.call(s, "Bash", object{"command": "cat > " + file + " <<'END'\n" + content + "END"}, "", lines)
	}

	switch h.random.IntN(3) {
	case 0:
		h.run(s, h.move(file, "tax/"+h.newName()+".py"))
	case 1:
		h.run(s, h.move(path.Dir(file), h.newName()))
	}
}

// move returns the command for a move that it has taken note of.
func (h *madeHistory) move(from, to string) string {
	for _, file := range slices.Collect(maps.Keys(h.files)) {
		if file == from || strings.HasPrefix(file, from+"/") {
			h.files[to+file[len(from):]] = h.files[file]
			delete(h.files, file)
		}
	}
	return "mv " + from + " " + to
}

// meddle has a person add a line, and rewrite one of those that are not committed.
func (h *madeHistory) meddle() {
	file := h.anyFile()
	lines := slices.Clone(h.files[file])
	if at := slices.IndexFunc(lines, func(line string) bool { return h.fresh[lineKey(line)] }); at >= 0 {
		lines[at] = h.newLines(1)[0]
	}
	h.save(file, slices.Insert(lines, h.random.IntN(len(lines)), h.newLines(1)...))
}

// format changes the spaces of the lines that are not committed.
func (h *madeHistory) format() {
	for file, lines := range h.files {
		for i, line := range lines {
			if h.fresh[lineKey(line)] {
				lines[i] = "    " + strings.ReplaceAll(strings.TrimLeft(line, " "), ", ", ",")
			}
		}
		h.save(file, lines)
	}
}

// commit is made by a person, or by a session that may name itself.
func (h *madeHistory) commit(s *madeSession) (subject string) {
	subject = "Change " + h.newName()
	command := "git add -A && git commit -m '" + subject + "'"
	switch h.random.IntN(3) {
	case 0:
		h.shell(command)
	case 1:
		h.run(s, command)
	default:
		h.run(s, command+" -m 'Claude-Code-Session: "+s.rootID+"'")
	}

	clear(h.fresh)
	h.clock += 600
	return subject
}

// work makes a commit in which one or two sessions take turns, and a person or a formatter may follow them.
func (h *madeHistory) work() {
	sessions := []*madeSession{pick(h, h.sessions), pick(h, h.sessions)}
	for i := range 1 + h.random.IntN(3) {
		pick(h, []func(*madeSession){h.edit, h.edit, h.create})(sessions[i%2])
	}
	pick(h, []func(){h.meddle, h.format, func() {}})()
	h.commit(sessions[0])
}

func (h *madeHistory) amend() {
	h.work()
	s := pick(h, h.sessions)
	h.create(s)
	h.run(s, "git add -A && git commit --amend --no-edit")
	clear(h.fresh)
	h.clock += 600
}

func (h *madeHistory) remove() {
	s, file := pick(h, h.sessions), h.anyFile()
	lines := h.files[file]
	if len(lines) < 8 {
		return
	}

	h.save(file, slices.Concat(lines[:2], lines[5:]))
	h.call(s, "Edit", object{"file_path": filepath.Join(h.dir, file), "old_string": strings.Join(lines[2:5], ""), "new_string": ""}, "done", nil)
	h.removers[h.commit(s)] = s.rootID
}

// rename has a person move a file or a directory, in a commit of its own.
func (h *madeHistory) rename() {
	file := h.anyFile()
	command := h.move(file, path.Dir(file)+"/"+h.newName()+".py")
	if directory := path.Dir(file); directory != "tax" && h.random.IntN(2) == 0 {
		command += " && " + h.move(directory, h.newName())
	}
	h.shell(command + " && git add -A && git commit -qm Rename")
	h.clock += 600
}

// rebase puts a person's commit under all the others, hours later.
func (h *madeHistory) rebase() {
	h.clock += 3 * 3600
	h.shell("git switch -qc upstream start && git commit -q --allow-empty -m Upstream && git tag -f start && " +
		"git switch -q - && git rebase -q upstream && git branch -qD upstream")
	h.clock += 600
}

// grow takes each kind of turn once, and ordinary work more often, in any order.
func (h *madeHistory) grow() {
	turns := []func(){h.work, h.work, h.work, h.amend, h.remove, h.rename, h.rebase}
	h.work()
	for _, i := range h.random.Perm(len(turns)) {
		turns[i]()
	}
}
