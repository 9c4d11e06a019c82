package bisect

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"provenance/internal/parse/cilog"
)

// hiddenVariables would point the command's git at the user's repository, or give it the key to private snapshots.
var hiddenVariables = []string{
	"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
	"PROVENANCE_IDENTITY",
}

// An execution is what came of starting a program.
type execution struct {
	// startErr is why it could not be started.
	startErr error
	exitCode int
	timedOut bool
	cilog.Result
	// ending is the last of what it printed.
	ending string
}

// execute runs a program in dir, and ends whatever it leaves running. A limit of zero is none.
// The program's own failure is no error.
func execute(
	ctx context.Context, dir string, command []string, limit time.Duration, files *cilog.Files,
) (execution, error) {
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
	cmd.Dir = dir
	cmd.Env = environmentOf(cmd)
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
	return done, done.read(output, files)
}

func environmentOf(cmd *exec.Cmd) []string {
	variables := slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(hiddenVariables, name)
	})

	// Python would take a file of the same size, written in the same second, for the one that it has compiled.
	return append(variables, "PYTHONDONTWRITEBYTECODE=1")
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
	return err
}
