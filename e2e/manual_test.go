//go:build e2e

package e2e

import (
	"regexp"
	"strings"
	"testing"
)

// blocksOf returns the code blocks in a language of one page of the manual.
func blocksOf(t *testing.T, page, language string) (blocks []string) {
	t.Helper()
	block := regexp.MustCompile("(?s)```" + language + "\n(.*?)```")
	for _, match := range block.FindAllStringSubmatch(readTop(t, "docs/"+page), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// fails is run for a program that must fail. It returns all that the program printed.
func (s *sandbox) fails(name string, args ...string) string {
	s.t.Helper()
	output, err := s.command(name, args...).CombinedOutput()
	if err == nil {
		s.t.Fatalf("%s %q did not fail:\n%s", name, args, output)
	}
	return string(output)
}

func (s *sandbox) wantText(text string, wanted ...string) {
	s.t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			s.t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// enterDemo makes the sandbox's user the developer of the demo, who has four unpushed commits and a ci.log.
func (s *sandbox) enterDemo() {
	s.t.Helper()
	s.run("provenance", "demo", "--dir", s.home+"/demo")
	s.home += "/demo"
	s.repo = s.home + "/shop"
	s.env = append(s.env, "HOME="+s.home)
}
