package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// Draft is a commit that is being written, file by file, with no ref and no trace of the user's
// identity. It starts no process before the first file.
type Draft struct {
	repo            Repo
	parent, subject string

	cmd    *exec.Cmd
	pipe   io.Closer
	input  *bufio.Writer
	stdout bytes.Buffer
	stderr *bytes.Buffer
}

// Draft begins a commit that has the files of parent, which may be empty. Finish or Discard must follow.
func (r Repo) Draft(parent, subject string) *Draft {
	return &Draft{repo: r, parent: parent, subject: subject}
}

// The pack is kept as it is written, so that a push need not compress it again.
var importArguments = []string{"-c", "fastimport.unpackLimit=0", "fast-import", "--quiet", "--done", "--depth=0"}

// draftRef is needed because git imports only onto a ref.
const draftRef = "refs/draft"

// Add writes a file. Its name must need no quoting.
func (d *Draft) Add(ctx context.Context, name string, content []byte) error {
	if d.cmd == nil {
		if err := d.start(ctx); err != nil {
			return explain(ctx, err, importArguments, d.stderr)
		}
	}

	fmt.Fprintf(d.input, "M 100644 inline %s\ndata %d\n", name, len(content))
	if _, err := d.input.Write(content); err != nil {
		return d.wait(ctx, err)
	}
	return nil
}

func (d *Draft) start(ctx context.Context) error {
	cmd, stderr := d.repo.command(ctx, importArguments)
	cmd.Stdout = &d.stdout
	d.stderr = stderr

	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	d.cmd = cmd
	d.pipe = pipe
	d.input = bufio.NewWriterSize(pipe, 64<<10)

	// The writer keeps an error, and returns it from a later Write or Flush.
	fmt.Fprintf(d.input, "commit %s\nmark :1\n", draftRef)
	fmt.Fprintf(d.input, "committer provenance <provenance@invalid> %d +0000\n", time.Now().Unix())
	fmt.Fprintf(d.input, "data %d\n%s\n", len(d.subject)+1, d.subject)
	if d.parent != "" {
		fmt.Fprintf(d.input, "from %s\n", d.parent)
	}
	return nil
}

// Finish returns the commit's id, or the parent's if no file was added.
func (d *Draft) Finish(ctx context.Context) (string, error) {
	if d.cmd == nil {
		return d.parent, nil
	}

	// Git prints the id, and forgets the ref before it would write it.
	fmt.Fprintf(d.input, "\nget-mark :1\nreset %s\ndone\n", draftRef)
	err := d.wait(ctx, d.input.Flush())
	return strings.TrimSpace(d.stdout.String()), err
}

// wait prefers git's own word on why it stopped reading to writeErr.
func (d *Draft) wait(ctx context.Context, writeErr error) error {
	_ = d.pipe.Close() // the status tells
	if err := d.cmd.Wait(); err != nil {
		return explain(ctx, err, importArguments, d.stderr)
	}
	return writeErr
}

// Discard gives up a commit that is not finished.
func (d *Draft) Discard() {
	if d.cmd != nil && d.cmd.ProcessState == nil {
		_ = d.cmd.Process.Kill() // it may have ended by itself
		_ = d.cmd.Wait()
	}
}
