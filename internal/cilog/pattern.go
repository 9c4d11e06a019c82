package cilog

import (
	"regexp"
	"strings"
	"sync"
)

// pattern returns a regular expression that is compiled on first use. It matches any of the alternatives.
func pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}
