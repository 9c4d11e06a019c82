package cilog

import (
	"regexp"
	"sync"
)

// pattern returns a regular expression that is compiled on first use.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
