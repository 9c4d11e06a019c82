//go:build e2e

package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
)

// plays is what the scripted model does when asked each prompt. The model keeps no state: the
// newest prompt in a conversation picks the play, and the ids of the calls since then pick the
// step. So parallel subagents, resumed sessions and forks need no care.
type plays map[string][]step

// step is one response. It returns nothing if it does not apply to the agent that asks.
type step func(*conversation) reply

type reply struct {
	thought, text string
	calls         []call
}

type call struct {
	id, namespace, tool string
	input               object
	// script takes the place of input for Codex's exec tool.
	script string
}

type object = map[string]any

// conversation is a request, in whichever protocol it came.
type conversation struct {
	model string
	tools map[string]tool
	turns []turn
	// earlier is the turns before the play in progress.
	earlier []turn
	// size is the request's length in bytes, from which token counts are made up.
	size int
	// whole is the request as it came, with the system prompt.
	whole string
	// repo is where the agent works.
	repo string
}

type tool struct {
	namespace  string
	parameters object
}

// turn is one of a prompt, the id of a call, or a call's result.
type turn struct{ prompt, callID, result string }

// serveModel starts the model on loopback, and returns its URL.
func (s *sandbox) serveModel(script plays) string {
	t := s.t
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if model, isGemini := geminiModel(r); isGemini {
			serveGemini(w, r, model, script)
			return
		}

		speak, known := protocols[path.Base(r.URL.Path)]
		if !known || r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		var body request
		var whole strings.Builder
		if err := json.NewDecoder(io.TeeReader(r.Body, &whole)).Decode(&body); err != nil {
			t.Logf("model: %v", err) // an agent may hang up on a request for a title
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		c := body.conversation()
		c.size = int(r.ContentLength)
		c.whole = whole.String()
		c.repo = s.repo
		w.Header().Set("Content-Type", "text/event-stream")
		speak(stream{w}, c, script.answer(c))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// titleRequest names the play that answers requests with no tools: titles, labels and summaries.
const titleRequest = "(title)"

func (p plays) answer(c *conversation) reply {
	prompt := titleRequest
	if len(c.tools) > 0 {
		prompt = p.current(c)
	}
	callID := func(step int) string { return fmt.Sprintf("call_%08x%02d", crc32.ChecksumIEEE([]byte(prompt)), step) }
	next := 0
	for i := range p[prompt] {
		if slices.ContainsFunc(c.turns, func(t turn) bool { return strings.HasPrefix(t.callID, callID(i)) }) {
			next = i + 1
		}
	}
	for i := next; i < len(p[prompt]); i++ {
		if r := p[prompt][i](c); r.text != "" || len(r.calls) > 0 {
			for j := range r.calls {
				r.calls[j].id = callID(i) + randomID()
			}
			return r
		}
	}
	return reply{text: "Done."}
}

// current returns the name of the play in progress, and moves the turns before it to c.earlier.
// A play that is named after a tool takes every conversation that offers it.
func (p plays) current(c *conversation) string {
	for name := range c.tools {
		if p[name] != nil {
			return name
		}
	}
	for i, t := range slices.Backward(c.turns) {
		for prompt := range p {
			if strings.Contains(t.prompt, prompt) {
				c.earlier, c.turns = c.turns[:i], c.turns[i:]
				return prompt
			}
		}
	}
	return ""
}

// results returns what the calls of the play have given so far.
func (c *conversation) results() string {
	var all strings.Builder
	for _, t := range c.turns {
		all.WriteString(t.result + "\n")
	}
	return all.String()
}

func randomID() string { return strings.ToLower(rand.Text()[:12]) }
