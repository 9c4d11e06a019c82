package codex

import (
	"cmp"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"mvdan.cc/sh/v3/syntax"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/internal/parse/patch"
	"provenance/transcript"
)

// The types of item that say more than the model's own calls do, and the events that stand for them in a legacy history.
const (
	commandItem  = "CommandExecution"
	changeItem   = "FileChange"
	commandEnded = "exec_command_end"
	patchEnded   = "patch_apply_end"
)

// item is Codex's record of a command or a patch that has ended.
type item struct {
	outcome
	Type      string `json:"type"`
	ID        string `json:"id"`
	Directory string `json:"cwd"`
}

type outcome struct {
	Status string `json:"status"`

	Command  commandLine `json:"command"`
	Source   jsonl.Raw   `json:"source"`
	Printed  string      `json:"aggregated_output"`
	ExitCode int         `json:"exit_code"`
	Parsed   []struct {
		Type string `json:"type"`
		Path string `json:"path"`
	} `json:"parsed_cmd"`

	Changes map[string]change `json:"changes"`
	Stdout  string            `json:"stdout"`
	Stderr  string            `json:"stderr"`
}

// legacyItem returns the item that a commandEnded or a patchEnded stands for.
func (p *payload) legacyItem() *item {
	made := &item{outcome: p.outcome, Type: commandItem, ID: p.CallID, Directory: p.Directory}
	if p.Type == patchEnded {
		made.Type = changeItem
	}
	return made
}

type change struct {
	Type    string `json:"type"`
	Content string `json:"content"`
	Diff    string `json:"unified_diff"`
	MovedTo string `json:"move_path"`
}

func (i *item) isRead() bool { return i.Type == commandItem || i.Type == changeItem }

func (i *item) tool() string {
	switch {
	case i.Type == changeItem:
		return "apply_patch"
	case string(i.Source) == `"user_shell"`:
		return toolcall.Typed
	default:
		return "exec_command"
	}
}

func (i *item) complete(call *transcript.Event, time int64) {
	toolcall.End(call, time)
	call.Command = cmp.Or(call.Command, string(i.Command))
	call.Directory = cmp.Or(localPath(i.Directory), call.Directory)
	call.Output = cmp.Or(i.Printed, i.Stdout+i.Stderr)

	call.ExitCode = i.ExitCode
	call.Refused = i.Status == "declined"
	call.Failed = i.ExitCode != 0 || i.Status == "failed" || call.Refused

	for _, parsed := range i.Parsed {
		if parsed.Type == "read" && parsed.Path != "" {
			call.Reads = append(call.Reads, parsed.Path)
		}
	}

	// What was applied takes the place of what the model asked for.
	if len(i.Changes) > 0 {
		call.Edits = nil
	}
	for _, path := range slices.Sorted(maps.Keys(i.Changes)) {
		call.Edits = append(call.Edits, i.Changes[path].edits(path)...)
	}
}

func (c change) edits(path string) []transcript.Edit {
	switch {
	case c.Type == "add":
		return []transcript.Edit{{Path: path, Op: transcript.Write, New: c.Content}}
	case c.Type == "delete":
		return []transcript.Edit{{Path: path, Op: transcript.Delete, Old: c.Content}}
	case c.MovedTo != "":
		rename := transcript.Edit{Path: path, Op: transcript.Rename, To: c.MovedTo}
		return append([]transcript.Edit{rename}, change{Diff: c.Diff}.edits(c.MovedTo)...)
	}

	_, hunks, _ := strings.Cut(c.Diff, "@@")
	return patch.Hunks(path, "@@"+hunks)
}

// localPath takes a path or a file URL.
func localPath(location string) string {
	parsed, err := url.Parse(location)
	if err != nil || parsed.Scheme != "file" {
		return location
	}

	// On Windows, the URL has a slash before the drive.
	if path := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(path) != "" {
		return filepath.FromSlash(path)
	}
	return parsed.Path
}

// commandLine is a command as one would type it. Codex writes a string, or a list of arguments.
type commandLine string

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (c *commandLine) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '[' {
		return json.UnmarshalDecode(decoder, (*string)(c))
	}

	var words []string
	if err := json.UnmarshalDecode(decoder, &words); err != nil {
		return err
	}
	*c = commandLine(asTyped(words))
	return nil
}

// asTyped turns a list of arguments into a command line. A script that they hand to a shell stands for itself.
func asTyped(words []string) string {
	last := len(words) - 1
	runsShell := last == 2 && strings.HasSuffix(words[0], "sh") && (words[1] == "-lc" || words[1] == "-c")
	runsPowerShell := last >= 2 && words[last-1] == "-Command"
	if runsShell || runsPowerShell {
		return words[last]
	}
	if last == 1 && words[0] == "apply_patch" {
		return "apply_patch <<'EOF'\n" + words[1] + "\nEOF"
	}

	for i, word := range words {
		if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil {
			words[i] = quoted
		}
	}
	return strings.Join(words, " ")
}
