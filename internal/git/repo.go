package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"provenance/internal/base/hint"
)

// Repo runs git in a directory. Making one costs nothing and checks nothing.
type Repo struct {
	// Dir is where git starts; empty means the current directory.
	Dir string
	// Env is added to this process's environment.
	Env []string

	// spare is set in a [History]. It was started with Dir and Env, so those must then stay as they are.
	spare *spareCatFile
}

// Error is a git command that failed.
type Error struct {
	Subcommand string
	ExitCode   int
	Stderr     string
}

// Error returns the line of git's output that names the cause.
func (e *Error) Error() string {
	cause := fmt.Sprintf("exit status %d", e.ExitCode)
	for line := range strings.Lines(e.Stderr) {
		cause = strings.TrimSpace(line)
		if level, text, _ := strings.Cut(cause, ": "); level == "fatal" || level == "error" {
			cause = text
			break
		}
	}
	return "git " + e.Subcommand + ": " + cause
}

// ExitCode returns the status with which git exited, or -1 if err is no such failure.
func ExitCode(err error) int {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.ExitCode
	}
	return -1
}

// Output runs git and returns what it printed.
func (r Repo) Output(ctx context.Context, args ...string) ([]byte, error) {
	return r.Pipe(ctx, nil, args...)
}

// Line runs git and returns what it printed, without the final newline.
func (r Repo) Line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Output(ctx, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Pipe runs git with input on its standard input. It returns what git printed, also on failure.
func (r Repo) Pipe(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	cmd, stderr := r.command(ctx, args)
	if input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	out, err := cmd.Output()
	return out, explain(ctx, err, args, stderr)
}

func (r Repo) command(ctx context.Context, args []string) (cmd *exec.Cmd, stderr *bytes.Buffer) {
	cmd = exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Dir

	// Some of git's messages are matched, so they must not be translated.
	cmd.Env = append(os.Environ(), "LANGUAGE=C")
	cmd.Env = append(cmd.Env, r.Env...)

	stderr = new(bytes.Buffer)
	cmd.Stderr = stderr
	return cmd, stderr
}

// startReading starts a command whose output is too large to hold. Wait must follow.
func startReading(cmd *exec.Cmd, input []byte) (stdout io.Reader, err error) {
	cmd.Stdin = bytes.NewReader(input)
	if stdout, err = cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	return stdout, cmd.Start()
}

// explain turns the error of a finished command into one that names the cause.
func explain(ctx context.Context, err error, args []string, stderr *bytes.Buffer) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	exit, exited := errors.AsType[*exec.ExitError](err)
	if !exited {
		return hint.Wrap(fmt.Errorf("start git: %w", err), "provenance needs git 2.39 or later on the PATH")
	}

	// The subcommand comes after the settings.
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}

	failure := &Error{Subcommand: args[0], ExitCode: exit.ExitCode(), Stderr: stderr.String()}
	if strings.HasPrefix(failure.Stderr, "fatal: not a git repository") {
		return hint.Wrap(ErrNoRepository, "run this inside a repository, or name one with -C DIR")
	}
	return failure
}

// ErrNoRepository means that the directory is not inside a repository.
var ErrNoRepository = errors.New("not a git repository")
