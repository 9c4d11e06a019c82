package bisect

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"

	"provenance/internal/parse/cilog"
)

// An execution is what came of starting a program.
type execution struct {
	// startErr is why it could not be started.
	startErr error
	exitCode int
	timedOut bool
	cilog.Result
	// ending is the last of what it printed.
	ending string
	// passLines are those that may say of a test, or of a file of tests, that it passed.
	passLines []string
}

// A site is where programs run.
type site struct {
	dir         string
	environment []string
	files       *cilog.Files
}

// execute runs a program, and ends whatever it leaves running. A limit of zero is none.
// The program's own failure is no error.
func (s site) execute(ctx context.Context, command []string, limit time.Duration) (execution, error) {
	// With a pipe, a child that outlives the program would hold up the end of the output.
	output, err := os.CreateTemp("", "provenance-output-")
	if err != nil {
		return execution{}, err
	}
	defer os.Remove(output.Name())
	defer output.Close()

	limited := ctx
	if limit > 0 {
		var cancel func()
		limited, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}

	cmd := exec.CommandContext(limited, command[0], command[1:]...)
	cmd.Dir = s.dir
	cmd.Env = append(slices.Clip(s.environment), "PWD="+s.dir)
	cmd.Stdout = output
	cmd.Stderr = output
	cmd.WaitDelay = time.Second

	kill, err := startGroup(cmd)
	if err != nil {
		return execution{startErr: err}, context.Cause(ctx)
	}
	failed := cmd.Wait() != nil
	kill()
	if ctx.Err() != nil {
		return execution{}, context.Cause(ctx)
	}

	done := execution{exitCode: cmd.ProcessState.ExitCode(), timedOut: failed && limited.Err() != nil}
	return done, done.read(output, s.files)
}

func (e *execution) read(output *os.File, files *cilog.Files) error {
	const endingBytes = 16 << 10

	info, err := output.Stat()
	if err != nil {
		return err
	}
	ending, err := io.ReadAll(io.NewSectionReader(output, max(info.Size()-endingBytes, 0), endingBytes))
	e.ending = string(ending)

	// Output that cannot be read is not recognised, and the exit code then decides.
	e.Result, _ = cilog.Parse(io.NewSectionReader(output, 0, info.Size()), files)
	e.passLines = passLinesIn(io.NewSectionReader(output, 0, info.Size()))
	return err
}
