//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
)

// rpc drives one omp or pi process, a step at a time, as its terminal interface would.
type rpc struct {
	s      *sandbox
	agent  agent
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *bufio.Reader
}

type rpcMessage struct {
	Type    string
	Success bool
	Error   any
	Data    any
}

func (s *sandbox) startRPC(a agent) *rpc {
	s.t.Helper()
	cmd := s.command(filepath.Base(a.executable), "--mode", "rpc")
	cmd.Stderr = s.t.Output()
	input, err := cmd.StdinPipe()
	if err != nil {
		s.t.Fatal(err)
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		s.t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	return &rpc{s, a, cmd, input, bufio.NewReader(output)}
}

// send returns the data of the command's response.
func (r *rpc) send(command object) any {
	r.s.t.Helper()
	fmt.Fprintln(r.input, marshal(command))
	response := r.await("response")
	if !response.Success {
		r.s.t.Fatalf("%v: %v", command, response.Error)
	}
	return response.Data
}

func (r *rpc) await(messageType string) rpcMessage {
	r.s.t.Helper()
	for {
		line, err := r.output.ReadString('\n')
		if err != nil {
			r.s.t.Fatalf("wait for %s: %v", messageType, err)
		}
		if strings.HasPrefix(line, "{") {
			if message := decode[rpcMessage](r.s, line); message.Type == messageType {
				return message
			}
		}
	}
}

func (r *rpc) state() object { return r.send(object{"type": "get_state"}).(object) }

func (r *rpc) session() session { return session{r.agent, r.state()["sessionId"].(string)} }

// userCommand is what the user types after a `!`.
func (r *rpc) userCommand(command string) { r.send(object{"type": "bash", "command": command}) }

func (r *rpc) prompt(text string) {
	r.send(object{"type": "prompt", "message": text})
	r.await("agent_end")
	for busy := true; busy; {
		busy = r.state()["isStreaming"] == true
	}
}

func (r *rpc) close() {
	r.s.t.Helper()
	r.input.Close()
	_, _ = io.Copy(io.Discard, r.output) // Wait reports what went wrong
	if err := r.cmd.Wait(); err != nil {
		r.s.t.Fatal(err)
	}
}
