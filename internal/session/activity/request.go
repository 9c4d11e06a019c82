package activity

import (
	"slices"
	"strings"

	"provenance/internal/parse/prompt"
)

// Prompt is what a person asked a root, or what a parent asked its subagent.
type Prompt struct {
	Step
	Text string
	// Question is the end of the reply before, if Text means little without it.
	Question string
}

const (
	maxQuestionBytes = 400
	// shortPrompt is the length up to which a prompt after a question is taken for its answer.
	shortPrompt = 40
)

func (r *Recorder) addPrompt(step Step, text string) {
	asked := Prompt{Step: step, Text: cut(text, maxPromptBytes)}

	ending := endOf(r.question)
	answersQuestion := len(text) <= shortPrompt && strings.Contains(ending, "?") && !strings.HasPrefix(text, "/")
	if prompt.IsAnswer(text) || answersQuestion {
		asked.Question = ending
	}
	r.Prompts = append(r.Prompts, asked)
	r.question = ""

	// A call that is still without a result by now was interrupted.
	for i := range r.Commits {
		if r.Commits[i].Last == unbounded {
			r.Commits[i].Last = step.Time / 1000
		}
	}
}

// endOf returns the last lines of a reply. It never starts inside a word, since half a secret
// would no longer be recognised, and so not redacted.
func endOf(reply string) string {
	reply = strings.TrimSpace(reply)
	if len(reply) <= maxQuestionBytes {
		return strings.Clone(reply)
	}

	tail := reply[len(reply)-maxQuestionBytes:]
	for _, boundary := range []string{"\n", ". ", " "} {
		if _, rest, found := strings.Cut(tail, boundary); found && len(rest) > shortPrompt {
			return "…" + strings.TrimSpace(rest)
		}
	}
	return ""
}

// PromptAt returns the last thing that the session was asked up to a step of any session, or nil.
func (s *Session) PromptAt(step Step) *Prompt {
	for i, asked := range slices.Backward(s.Prompts) {
		if asked.UpTo(step) {
			return &s.Prompts[i]
		}
	}
	return nil
}

// RequestBehind returns the person's prompt that led to a step of the tree, or nil. For a
// subagent's step it is the one that the root had when it handed the work over.
func (t Tree) RequestBehind(step Step) *Prompt {
	// The count ends the climb should a damaged store have a loop of parents.
	session := t.Find(step.Session.ID)
	for climbed := 0; session != nil && session.ParentID != "" && climbed < len(t); climbed++ {
		if task := session.PromptAt(step); task != nil && task.Time >= session.Time.Created {
			step = task.Step
		}
		session = t.Find(session.ParentID)
	}

	if root := t.Root(); root != nil {
		return root.PromptAt(step)
	}
	return nil
}

// Explaining returns the earlier prompt of the session without which asked cannot be understood, or nil.
func (s *Session) Explaining(asked *Prompt) *Prompt {
	if asked.Question != "" || prompt.SaysWhatIsWanted(asked.Text) || prompt.IsBareCommand(asked.Text) {
		return nil
	}

	for i, earlier := range slices.Backward(s.Prompts) {
		if earlier.Seq < asked.Seq && prompt.SaysWhatIsWanted(earlier.Text) {
			return &s.Prompts[i]
		}
	}
	return nil
}
