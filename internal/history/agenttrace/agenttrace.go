// Package agenttrace writes what blame has found as a record of Agent Trace 0.1.0, an open format
// for saying which lines an AI wrote. See https://agent-trace.dev.
package agenttrace

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"provenance/resolver"
)

// Record is one file at one revision. It has ids and models, but no text of a transcript.
type Record struct {
	Version   string `json:"version"`
	ID        string `json:"id"`
	Timestamp string `json:"timestamp"`
	VCS       vcs    `json:"vcs"`
	Tool      tool   `json:"tool"`
	Files     []file `json:"files"`
}

type vcs struct {
	Type     string `json:"type"`
	Revision string `json:"revision"`
}

type tool struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type file struct {
	Path          string         `json:"path"`
	Conversations []conversation `json:"conversations"`
}

type conversation struct {
	URL         string      `json:"url"`
	Contributor contributor `json:"contributor"`
	Ranges      []lineRange `json:"ranges"`
	Related     []related   `json:"related,omitempty"`
}

type contributor struct {
	Type    string `json:"type"`
	ModelID string `json:"model_id,omitempty"`
}

type lineRange struct {
	Start int `json:"start_line"`
	End   int `json:"end_line"`
}

type related struct {
	Type string `json:"type"`
	URL  string `json:"url"`
}

// New returns the record for a blame of a file at a revision. It says nothing of lines that are not traced.
func New(blame resolver.Blame, revision, toolVersion string) Record {
	conversations := []conversation{}
	for _, line := range blame.Lines {
		if line.SessionID == "" {
			continue
		}

		// A session that changed its model is a conversation for each.
		c := conversationOf(line)
		at := slices.IndexFunc(conversations, func(known conversation) bool {
			return known.URL == c.URL && known.Contributor == c.Contributor
		})
		if at < 0 {
			at = len(conversations)
			conversations = append(conversations, c)
		}
		conversations[at].add(line.Line)
	}

	return Record{
		Version:   "0.1.0",
		ID:        uuid.NewString(),
		Timestamp: time.Now().UTC().Format(time.RFC3339),
		VCS:       vcs{Type: "git", Revision: revision},
		Tool:      tool{Name: "provenance", Version: toolVersion},
		Files:     []file{{Path: blame.File, Conversations: conversations}},
	}
}

func conversationOf(line resolver.BlamedLine) conversation {
	c := conversation{
		URL:         sessionURL(line.SessionID),
		Contributor: contributor{Type: "ai", ModelID: modelID(line.Model)},
	}
	if isSubagent := line.RootID != line.SessionID; isSubagent {
		c.Related = []related{{Type: "session", URL: sessionURL(line.RootID)}}
	}
	return c
}

// add takes lines in their order, and joins neighbours into one range.
func (c *conversation) add(line int) {
	if last := len(c.Ranges) - 1; last >= 0 && c.Ranges[last].End == line-1 {
		c.Ranges[last].End = line
		return
	}
	c.Ranges = append(c.Ranges, lineRange{line, line})
}

func sessionURL(id string) string { return "provenance:session/" + url.PathEscape(id) }

// modelID has the form provider/model, where the model's name says who makes it.
func modelID(model string) string {
	const longest = 250 // the schema's limit

	family, _, _ := strings.Cut(model, "-")
	providers := map[string]string{"claude": "anthropic", "gpt": "openai", "gemini": "google"}
	if provider := providers[family]; provider != "" {
		model = provider + "/" + model
	}
	if len(model) > longest {
		return ""
	}
	return model
}
