package hook

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"provenance/trailer"
)

// identifyLimit bounds the wait for an agent whose files do not answer.
const identifyLimit = 2 * time.Second

// identity is what [Agent.Identify] returned, or why it did not return.
type identity struct {
	id     string
	marked bool
	err    error
}

// identify returns the sessions that started this process. The error is a warning: it may come
// with the sessions of other agents.
func identify(ctx context.Context, agents []Agent) ([]trailer.Session, error) {
	var sessions []trailer.Session
	var marked []string
	var problems []error

	for _, agent := range agents {
		answer := ask(ctx, agent)
		if id, ok := trailer.ParseID(answer.id); ok {
			sessions = append(sessions, trailer.Session{Agent: agent.Name(), ID: id})
		}
		if answer.marked {
			marked = append(marked, agent.Name())
		}
		if answer.err != nil {
			problems = append(problems, fmt.Errorf("ask %s for its session: %w", agent.Name(), answer.err))
		}
	}

	if len(sessions) == 0 && len(marked) > 0 {
		const unnamed = "%s made this commit but named no session, so it is not stamped; run 'provenance doctor'"
		problems = append(problems, fmt.Errorf(unnamed, strings.Join(marked, " or ")))
	}
	return sessions, errors.Join(problems...)
}

// ask keeps one agent that hangs or panics from costing the commit the others' sessions.
func ask(ctx context.Context, agent Agent) identity {
	ctx, cancel := context.WithTimeoutCause(ctx, identifyLimit, fmt.Errorf("no answer in %v", identifyLimit))
	defer cancel()

	answers := make(chan identity, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				answers <- identity{err: fmt.Errorf("panic: %v", cause)}
			}
		}()
		id, marked := agent.Identify(ctx)
		answers <- identity{id: id, marked: marked}
	}()

	select {
	case answer := <-answers:
		return answer
	case <-ctx.Done():
		return identity{err: context.Cause(ctx)}
	}
}
