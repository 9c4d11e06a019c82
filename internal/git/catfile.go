package git

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os/exec"
	"runtime"
	"sync"
)

var catFileArguments = []string{"cat-file", "--batch", "-z"}

// catFile is a running "git cat-file --batch". It answers one list of names after another.
type catFile struct {
	cmd       *exec.Cmd
	questions io.WriteCloser
	answers   *bufio.Reader
	stderr    *bytes.Buffer
}

// startCatFile starts a process that no context ends, since it may serve later calls. close must follow.
func (r Repo) startCatFile(ctx context.Context) (*catFile, error) {
	cmd, stderr := r.command(context.WithoutCancel(ctx), catFileArguments)

	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, explain(ctx, err, catFileArguments, stderr)
	}

	return &catFile{cmd: cmd, questions: stdin, answers: bufio.NewReaderSize(stdout, 64<<10), stderr: stderr}, nil
}

// ask returns at once, since git reads no more names while its answers wait to be read.
func (c *catFile) ask(input string) {
	go func() {
		_, _ = io.WriteString(c.questions, input) // if git is gone, its answers end too
	}()
}

func (c *catFile) kill() { _ = c.cmd.Process.Kill() } // it may have ended by itself

// close waits for git to end. Unless all of its answers have been read, kill must come first.
func (c *catFile) close(ctx context.Context) error {
	_ = c.questions.Close() // the status tells of any trouble
	return explain(ctx, c.cmd.Wait(), catFileArguments, c.stderr)
}

// spareCatFile holds idle processes between calls, one for each core, since to start git costs more than to read a few objects.
// A nil one holds none.
type spareCatFile struct {
	mutex    sync.Mutex
	idle     []*catFile
	isClosed bool
}

// take returns nil if no process is idle.
func (s *spareCatFile) take() *catFile {
	if s == nil {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()

	if len(s.idle) == 0 {
		return nil
	}
	process := s.idle[0]
	s.idle = s.idle[1:]
	return process
}

// keep reports whether it has taken charge of the process.
func (s *spareCatFile) keep(process *catFile) bool {
	if s == nil {
		return false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()

	if s.isClosed || len(s.idle) >= runtime.GOMAXPROCS(0) {
		return false
	}
	s.idle = append(s.idle, process)
	return true
}

// close ends the idle processes, and refuses any later one.
func (s *spareCatFile) close() {
	if s == nil {
		return
	}
	s.mutex.Lock()
	s.isClosed = true
	s.mutex.Unlock()

	for process := s.take(); process != nil; process = s.take() {
		_ = process.close(context.Background()) // it has given all that was asked of it
	}
}
