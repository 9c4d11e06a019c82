package rank

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/base/words"
)

// An explainer puts one kind of tie between a failure and a changed line into words, or returns "".
type explainer func(*symptom, *change) string

// reasons gives each kind of tie once, for the most suspect line that has it.
func (e *evidence) reasons(lines []weightedChange) []string {
	reasons := []string{}
	for _, explain := range []explainer{e.removesName, inTrace, inTest, reachedByTest, e.sharesWords} {
		if reason := e.firstReason(lines, explain); reason != "" {
			reasons = append(reasons, reason)
		}
	}

	// This one is too slight to add to another.
	if len(reasons) == 0 && len(lines) > 0 && e.isAlike(lines[0].unit) {
		return []string{fmt.Sprintf("changed %s, a file with many of the failure's words", lines[0].unit.source.path)}
	}
	return reasons
}

func (e *evidence) firstReason(lines []weightedChange, explain explainer) string {
	for _, line := range lines {
		for _, s := range e.failures {
			if reason := explain(s, line.change); reason != "" {
				return reason
			}
		}
	}
	return ""
}

func (e *evidence) isAlike(u *unit) bool {
	const alike = 0.5
	return e.ofUnits[u.index][fileLikeness] > alike || e.ofUnits[u.index][fileNameWords] > alike
}

func (e *evidence) removesName(_ *symptom, c *change) string {
	if name := e.missedName(c); name != "" {
		return fmt.Sprintf("removed %s from %s, and the failure is about that name", name, c.File)
	}
	return ""
}

func inTrace(s *symptom, c *change) string {
	file := c.unit.source
	switch depth := s.depthOf(c); {
	case s.names(c.unit):
		return fmt.Sprintf("changed %s, which %s names", file.path, s.title())
	case c.unit.inTests && !s.isDiagnostic():
		return ""
	case depth == 0:
		return fmt.Sprintf("changed %s, the line where %s is reported", s.Trace[0].Where(), s.title())
	case depth > 0:
		return fmt.Sprintf("changed %s, a line in the trace of %s", s.Trace[depth].Where(), s.title())
	case c.unit != file.whole && slices.Contains(s.frames, c.unit):
		return fmt.Sprintf("changed %s, which is in the trace of %s", c.unit.title(), s.title())
	case s.hasFile(file):
		return fmt.Sprintf("changed %s, a file in the trace of %s", file.path, s.title())
	}
	return ""
}

func inTest(s *symptom, c *change) string {
	if c.unit == s.test {
		return "changed the failing test, " + s.test.name
	}
	if c.unit.inTests && !s.isDiagnostic() && slices.Contains(s.frames, c.unit) {
		return fmt.Sprintf("changed %s, test code in the trace of %s", c.unit.title(), s.title())
	}
	return ""
}

func reachedByTest(s *symptom, c *change) string {
	const leastSure = 0.01
	caller := s.reach.callers[c.unit.index]
	switch {
	case caller == nil || s.reach.sureness[c.unit.index] < leastSure:
		if !c.unit.inTests && s.isNamedAfter(c.unit.source) {
			return fmt.Sprintf("changed %s, the file that %s is named after", c.unit.source.path, s.testFile.path)
		}
		return ""
	case caller == s.test:
		return fmt.Sprintf("changed %s, which %s uses", c.unit.title(), cmp.Or(s.Test, caller.name))
	case s.Test == "":
		return fmt.Sprintf("changed %s, which %s uses", c.unit.title(), caller.title())
	}
	return fmt.Sprintf("changed %s, which %s reaches through %s", c.unit.title(), s.title(), caller.name)
}

func (e *evidence) sharesWords(s *symptom, c *change) string {
	const rare, shortest = 0.7, 4
	if c.unit.inTests {
		return ""
	}
	if quoted := strings.TrimSpace(e.quotes[sourceLine{c.unit.source, c.now}]); quoted != "" {
		return fmt.Sprintf("changed a line with the text %q, which the failure shows", quoted)
	}

	var shared []string
	for name := range strings.FieldsFuncSeq(c.Text, separatesNames) {
		for _, word := range append(words.Split(name), name) {
			word = strings.ToLower(word)
			_, isPrinted := slices.BinarySearch(s.words, wordRoot(word))
			// A key in lower case would escape redaction.
			isPlain := len(word) >= shortest && !strings.ContainsAny(word, "0123456789")
			isRare := e.rarity(wordRoot(word)) >= rare
			if isPrinted && isPlain && isRare && !slices.Contains(shared, word) {
				shared = append(shared, word)
			}
		}
	}
	if len(shared) == 0 {
		return ""
	}

	slices.SortStableFunc(shared, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return "its diff shares rare words with the failure: " + strings.Join(shared[:min(len(shared), 3)], ", ")
}

func (u *unit) title() string {
	if u == u.source.whole {
		return u.source.path
	}
	return u.name + " in " + u.source.path
}
