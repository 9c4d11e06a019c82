// Package lazy puts off work until it is needed, since every agent's commit waits for this program to start.
package lazy

import (
	"regexp"
	"strings"
	"sync"
)

// Regexp returns a regular expression that is compiled on first use. It matches any of the alternatives.
func Regexp(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}
