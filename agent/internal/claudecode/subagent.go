package claudecode

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/internal/files"
	"provenance/sessionstore"
	"provenance/trailer"
)

// subagent is what a subagent's file name and metadata say. For a root it is zero.
type subagent struct {
	agentID     string
	Parent      string `json:"parentAgentId"`
	Name        string `json:"name"`
	Description string `json:"description"`
	AgentType   string `json:"agentType"`
	// A fork's transcript begins with a copy of its parent's, up to the result of the call that spawned it.
	IsFork    bool   `json:"isFork"`
	SpawnedBy string `json:"toolUseId"`
}

// helperPrefixes begin the ids of the subagents that some releases start for chores of their own.
// These repeat the parent's history, and run nothing.
var helperPrefixes = []string{"acompact-", "aside_question-", "aprompt_suggestion-"}

func readSubagent(transcriptPath string) (subagent, error) {
	agentID, isSubagent := agentInName(transcriptPath)
	if !isSubagent {
		return subagent{}, nil
	}
	s := subagent{agentID: agentID}
	err := readJSON(metaFile(transcriptPath), &s)
	return s, err
}

// readJSON leaves value alone if the file is missing or empty.
func readJSON(path string, value any) error {
	content, err := files.Read(path)
	if content = bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\uFEFF"))); len(content) > 0 {
		err = jsonl.Unmarshal(content, value)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (s subagent) isHelper() bool { return startsWithAny(s.agentID, helperPrefixes) }

// beginsWith reports whether a message is the first of a fork's own.
func (s subagent) beginsWith(content []block) bool {
	return s.IsFork && slices.ContainsFunc(content, func(b block) bool { return b.Type == "tool_result" && b.ResultOf == s.SpawnedBy })
}

// place makes a subagent without metadata a child of the root: releases that wrote none could not nest.
func (s subagent) place(session *sessionstore.Session) {
	session.ID, session.ParentID = subagentID(session.RootID, s.agentID), session.RootID
	session.Name = cmp.Or(s.Name, s.Description, s.AgentType, s.agentID)
	if s.Parent != "" {
		session.ParentID = subagentID(session.RootID, s.Parent)
	}
	if session.Title == "" || s.isHelper() {
		session.Title = session.Name
	}
}

// subagentID derives a well-formed id where Claude Code's own has a name in it, or too few digits to be unique.
func subagentID(rootID, agentID string) string {
	if id, ok := trailer.ParseID(agentID); ok {
		return id
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(rootID+"/"+strings.ToLower(agentID))))
}
