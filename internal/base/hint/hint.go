// Package hint attaches a cure to an error. The command prints it on a line of its own.
package hint

import (
	"errors"
	"fmt"
)

type hinted struct {
	error
	cure string
}

func (h hinted) Unwrap() error { return h.error }

// Wrap returns err with a cure.
func Wrap(err error, format string, args ...any) error {
	return hinted{err, fmt.Sprintf(format, args...)}
}

// Of returns the outermost cure attached to err, or "".
func Of(err error) string {
	h, _ := errors.AsType[hinted](err)
	return h.cure
}
