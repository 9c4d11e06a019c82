package report

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"html/template"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"provenance/internal/ui/view"
)

// Each of these returns the attribute href, or nothing where a report that stands alone has no such place.

func href(address url.URL) template.HTMLAttr {
	return template.HTMLAttr(`href="` + template.HTMLEscapeString(address.String()) + `"`)
}

func anchor(sessionID string, seq int64) string { return fmt.Sprintf("%s-%d", sessionID, seq) }

// fileAnchor names a file's hunks in a section of a diff. A path may hold any byte, so it is hashed.
func fileAnchor(section int, file string) string {
	return fmt.Sprintf("diff-%d-%x", section, crc32.ChecksumIEEE([]byte(file)))
}

// to leads to another of the server's pages. It leaves out the parameters, given as names and values, that are empty.
func (p page) to(path, fragment string, parameters ...string) template.HTMLAttr {
	if !p.IsServed {
		return ""
	}

	query := url.Values{}
	for pair := range slices.Chunk(parameters, 2) {
		if pair[1] != "" {
			query.Set(pair[0], pair[1])
		}
	}
	return href(url.URL{Path: path, RawQuery: query.Encode(), Fragment: fragment})
}

// toChanged leads to this page with one parameter changed, and from its start unless that one is its number.
func (p page) toChanged(fragment, name string, value any) template.HTMLAttr {
	query := url.Values{}
	maps.Copy(query, p.Parameters)
	for _, place := range []string{"page", "step", "line", name} {
		query.Del(place)
	}

	if text := fmt.Sprint(value); text != "" {
		query.Set(name, text)
	}
	return href(url.URL{RawQuery: query.Encode(), ForceQuery: true, Fragment: fragment})
}

// toTheme leads to this very page, by way of the server's setting a theme.
func (p page) toTheme(theme string) template.HTMLAttr {
	query := url.Values{"theme": {theme}}
	maps.Copy(query, p.Parameters)
	return href(url.URL{RawQuery: query.Encode()})
}

func (p page) toStep(sessionID string, seq int64) template.HTMLAttr {
	if p.Shown[view.StepKey{SessionID: sessionID, Seq: seq}] {
		return href(url.URL{Fragment: anchor(sessionID, seq)})
	}
	return p.to("/session/"+sessionID, anchor(sessionID, seq), "step", fmt.Sprint(seq))
}

func (p page) toSession(id string) template.HTMLAttr {
	for _, timeline := range p.Timelines {
		if slices.ContainsFunc(timeline.Lanes, func(lane view.Lane) bool { return lane.Session.ID == id }) {
			return href(url.URL{Fragment: id})
		}
	}
	return p.to("/session/"+id, "")
}

func (p page) toCommit(sha string) template.HTMLAttr {
	if slices.ContainsFunc(p.Cards, func(commit view.ReviewedCommit) bool { return commit.SHA == sha }) {
		return href(url.URL{Fragment: sha})
	}
	return p.to("/commit", "", "revision", sha)
}

// toFile leads to the blame of a file as a commit has it, or without one, the worktree.
func (p page) toFile(file, sha string) template.HTMLAttr {
	return p.to("/blame", "", "file", file, "revision", sha)
}

// parentsOf returns the directories above a path, from the top down.
func parentsOf(file string) []string {
	var parents []string
	for dir := path.Dir(cmp.Or(file, ".")); dir != "." && !strings.HasSuffix(dir, "/"); dir = path.Dir(dir) {
		parents = slices.Insert(parents, 0, dir)
	}
	return parents
}
