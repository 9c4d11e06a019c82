package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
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
		if err := r.eachObject(ctx, names, func(object Object) bool { return yield(object, nil) }); err != nil {
			yield(Object{}, err)
		}
	}
}

// eachObject calls visit until that returns false, which is no error.
func (r Repo) eachObject(ctx context.Context, names []string, visit func(Object) bool) (err error) {
	process := r.spare.take()
	if process == nil {
		if process, err = r.startCatFile(ctx); err != nil {
			return err
		}
	}

	// A process that may still have something to say cannot serve another call.
	isIdle := false
	stopWatching := context.AfterFunc(ctx, process.kill)
	defer func() {
		wasCancelled := !stopWatching()
		if !isIdle {
			process.kill()
		}
		if !isIdle || wasCancelled || !r.spare.keep(process) {
			_ = process.close(ctx) // it has nothing to add to its answers, or was killed
		}
	}()

	input := strings.Join(names, "\x00") + "\x00"
	process.ask(input)

	for _, name := range names {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}

		object, err := readObject(process.answers, name)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return cmp.Or(process.close(ctx), err) // git gave up, and its status says why
		}
		if err != nil || !visit(object) {
			return err
		}
	}

	// A name with a NUL in it gets two answers.
	isIdle = strings.Count(input, "\x00") == len(names)
	return nil
}

func readObject(answers *bufio.Reader, name string) (Object, error) {
	header, err := answers.ReadString('\n')
	if err != nil {
		return Object{}, fmt.Errorf("read object %s: %w", name, err)
	}

	// The header is "ID TYPE SIZE", or else the name, which may hold spaces, and a word such as "missing".
	for strings.HasPrefix(name, header) { // the name has a line break
		more, err := answers.ReadString('\n')
		if err != nil {
			return Object{}, fmt.Errorf("read object %s: %w", name, err)
		}
		header += more
	}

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
