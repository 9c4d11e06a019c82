package claudecode

import (
	"cmp"
	"slices"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
	"provenance/agent/internal/sessionid"
	"provenance/sessionstore"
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
	err := jsonl.ReadFile(metaFile(transcriptPath), &s)
	return s, err
}

func (s subagent) isHelper() bool { return markup.StartsWithAny(s.agentID, helperPrefixes) }

// beginsWith reports whether a message is the first of a fork's own.
func (s subagent) beginsWith(content []block) bool {
	answersSpawn := func(b block) bool { return b.Type == "tool_result" && b.ResultOf == s.SpawnedBy }
	return s.IsFork && slices.ContainsFunc(content, answersSpawn)
}

// place makes a subagent without metadata a child of the root: releases that wrote none could not nest.
func (s subagent) place(session *sessionstore.Session) {
	session.ID = sessionid.OfSubagent(session.RootID, s.agentID)
	session.ParentID = session.RootID
	if s.Parent != "" {
		session.ParentID = sessionid.OfSubagent(session.RootID, s.Parent)
	}

	session.Name = cmp.Or(s.Name, s.Description, s.AgentType, s.agentID)
	if session.Title == "" || s.isHelper() {
		session.Title = session.Name
	}
}
