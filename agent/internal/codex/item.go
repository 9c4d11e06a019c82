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

	"provenance/internal/patch"
	"provenance/transcript"
)

// The types of item that say more than the model's own calls do.
const (
	commandItem = "CommandExecution"
	changeItem  = "FileChange"
)

// item is Codex's record of a command or a patch that has ended.
type item struct {
	Type   string `json:"type"`
	ID     string `json:"id"`
	Status string `json:"status"`

	Command   commandLine `json:"command"`
	Directory string      `json:"cwd"`
	Source    string      `json:"source"`
	Output    string      `json:"aggregated_output"`
	ExitCode  int         `json:"exit_code"`
	Parsed    []struct {
		Type string `json:"type"`
		Path string `json:"path"`
	} `json:"parsed_cmd"`

	Changes map[string]change `json:"changes"`
	Stdout  string            `json:"stdout"`
	Stderr  string            `json:"stderr"`
}

type change struct {
	Type    string `json:"type"`
	Content string `json:"content"`
	Diff    string `json:"unified_diff"`
	MovedTo string `json:"move_path"`
}

func (i *item) tool() string {
	switch {
	case i.Type == changeItem:
		return "apply_patch"
	case i.Source == "user_shell":
		return userShell
	default:
		return "exec_command"
	}
}

func (i *item) complete(call *transcript.Event, time int64) {
	call.EndTime, call.Output = max(time, call.Time), cmp.Or(i.Output, i.Stdout+i.Stderr)
	call.ExitCode, call.Failed = i.ExitCode, i.ExitCode != 0 || i.Status == "failed" || i.Status == "declined"
	call.Refused = i.Status == "declined"
	call.Command, call.Directory = cmp.Or(call.Command, string(i.Command)), cmp.Or(localPath(i.Directory), call.Directory)
	for _, parsed := range i.Parsed {
		if parsed.Type == "read" && parsed.Path != "" {
			call.Reads = append(call.Reads, parsed.Path)
		}
	}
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
	switch last := len(words) - 1; {
	case last == 2 && (words[1] == "-lc" || words[1] == "-c") && strings.HasSuffix(words[0], "sh"), last >= 2 && words[last-1] == "-Command":
		*c = commandLine(words[last])
	case last == 1 && words[0] == "apply_patch":
		*c = commandLine("apply_patch <<'EOF'\n" + words[1] + "\nEOF")
	default:
		for i, word := range words {
			if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil {
				words[i] = quoted
			}
		}
		*c = commandLine(strings.Join(words, " "))
	}
	return nil
}
