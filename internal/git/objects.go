package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
)

// Object is one answer of "git cat-file --batch".
type Object struct {
	// Name is what was asked for. Type is empty when there is no such object.
	Name, ID, Type string
	Data           []byte
}

// maxObjectSize bounds what is held in memory for one object.
const maxObjectSize = 64 << 20

// Objects yields the named objects in order, from one git process. A name is anything that
// git rev-parse takes. An error ends the stream.
func (r Repo) Objects(ctx context.Context, names []string) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		if len(names) == 0 {
			return
		}

		running, stop := context.WithCancel(ctx)
		defer stop()

		args := []string{"cat-file", "--batch", "-z"}
		cmd, stderr := r.command(running, args)
		stdout, err := startReading(cmd, []byte(strings.Join(names, "\x00")+"\x00"))
		if err != nil {
			yield(Object{}, explain(ctx, err, args, stderr))
			return
		}

		answers := bufio.NewReaderSize(stdout, 64<<10)
		for _, name := range names {
			if _, err := answers.Peek(1); err != nil {
				break // git gave up, and its status says why
			}

			object, err := readObject(answers, name)
			if !yield(object, err) || err != nil {
				stop()
				_ = cmd.Wait() // it reports only that we killed it
				return
			}
		}

		if err := cmd.Wait(); err != nil {
			yield(Object{}, explain(ctx, err, args, stderr))
		}
	}
}

func readObject(answers *bufio.Reader, name string) (Object, error) {
	header, err := answers.ReadString('\n')
	if err != nil {
		return Object{}, fmt.Errorf("read object %s: %w", name, err)
	}

	// The header is "ID TYPE SIZE", or else the name, which may hold spaces, and a word such as "missing".
	fields := strings.Fields(header)
	if len(fields) != 3 || strings.HasPrefix(header, name+" missing") {
		return Object{Name: name}, nil
	}

	size, err := strconv.Atoi(fields[2])
	if err != nil {
		return Object{Name: name}, fmt.Errorf("read object %s: %w", name, err)
	}
	if size > maxObjectSize {
		err := fmt.Errorf("object %s has %d bytes, over the limit of %d MiB", name, size, maxObjectSize>>20)
		return Object{Name: name}, err
	}

	data := make([]byte, size+1) // a newline follows the object
	if _, err := io.ReadFull(answers, data); err != nil {
		return Object{Name: name}, fmt.Errorf("read object %s: %w", name, err)
	}
	return Object{Name: name, ID: fields[0], Type: fields[1], Data: data[:size]}, nil
}
