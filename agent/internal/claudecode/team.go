package claudecode

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
)

// A teammate that runs as a process of its own has a transcript like a root's, beside that of its lead.
// Only the team's name, which both have in their rows, ties the two.

// member is how a row says where its session stands in a team. The lead has no name.
type member struct {
	Team string `json:"teamName"`
	Name string `json:"agentName"`
}

func (m member) isTeammate() bool { return m.Team != "" && m.Name != "" }

// taskFromLead returns what a message from a team's lead asks, or "". Those in JSON only keep the team's books.
func taskFromLead(text string) string {
	element, _, ok := markup.Leading(text)
	task := strings.TrimSpace(element.Content)
	isLeads := ok && element.Name == "teammate-message" && element.Attribute("teammate_id") == "team-lead"
	if !isLeads || strings.HasPrefix(task, `{"type"`) {
		return ""
	}
	return task
}

// teams remembers which teams each transcript has led, by the transcript's path.
type teams struct{ known sync.Map }

type ledTeams struct {
	version string
	// since has the time of the first row as each team's lead.
	since map[string]int64
}

// ledBy searches a whole transcript, but decodes only the rows of a team.
func (t *teams) ledBy(transcript string) map[string]int64 {
	entry, _ := disk.Stat(transcript)
	if known, ok := t.known.Load(transcript); ok && known.(ledTeams).version == entry.Version {
		return known.(ledTeams).since
	}

	file := &jsonl.File{Path: transcript}
	defer file.Close()

	type teamRow struct {
		member
		Timestamp jsonl.Millis `json:"timestamp"`
	}
	since := map[string]int64{}
	for row, err := range jsonl.Containing[teamRow](file, `teamName"`) {
		if err != nil || row.isTeammate() {
			break // Load reports the error
		}
		if _, isKnown := since[row.Team]; !isKnown && row.Team != "" {
			since[row.Team] = int64(row.Timestamp)
		}
	}

	t.known.Store(transcript, ledTeams{entry.Version, since})
	return since
}

// leadOf returns the transcript of the session that had last taken the lead of a teammate's team when that began, or "".
func (t *teams) leadOf(transcript string, start head) string {
	if !start.first.isTeammate() {
		return ""
	}

	var lead string
	var latest int64
	for _, sibling := range rootsBeside(transcript, start.created) {
		if headOf(sibling).created > start.created {
			continue
		}
		if since, led := t.ledBy(sibling)[start.first.Team]; led && latest < since && since <= start.created+spawnSlack {
			lead = sibling
			latest = since
		}
	}
	return lead
}

// spawnSlack allows, in milliseconds, for a lead whose first row of the team is the result of starting a teammate.
const spawnSlack = 60_000

// teammatesOf returns the transcripts of a root's teammates.
func (t *teams) teammatesOf(root string) []string {
	siblings := sync.OnceValue(func() []string { return rootsBeside(root, headOf(root).created) })

	// Most roots have led no team. All of the root shows that, and so do the heads of its siblings, so the less is read.
	const shortBytes, headBytes = 4 << 20, 128 << 10
	info, err := os.Stat(root)
	isLong := err == nil && info.Size() > shortBytes && info.Size() > int64(len(siblings()))*headBytes
	if !isLong && len(t.ledBy(root)) == 0 {
		return nil
	}

	var teammates []string
	for _, sibling := range siblings() {
		if t.leadOf(sibling, headOf(sibling)) == root {
			teammates = append(teammates, sibling)
		}
	}
	return teammates
}

// rootsBeside returns the other transcripts in a project's directory, but for those that had ended well before a time.
func rootsBeside(transcript string, time int64) []string {
	dir := filepath.Dir(transcript)
	siblings, _ := os.ReadDir(dir) // Scan reports a directory that cannot be read

	var roots []string
	for _, sibling := range siblings {
		path := filepath.Join(dir, sibling.Name())
		_, isTranscript := disk.Stem(path)
		if _, isRoot := rootInPath(path); !isTranscript || !isRoot || path == transcript {
			continue
		}
		if info, err := sibling.Info(); err == nil && info.ModTime().UnixMilli() >= time-spawnSlack {
			roots = append(roots, path)
		}
	}
	return roots
}
