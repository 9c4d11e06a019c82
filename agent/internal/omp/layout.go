package omp

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/agent/internal/jsonl"
)

// layout is where an agent keeps its files. The agent uses one store at a time, but earlier
// sessions may have run under other settings, so all are searched.
type layout struct {
	// agentDirs hold extensions, and pointers to transcripts outside the stores.
	agentDirs []string
	stores    []string
	// profileDirs have a directory for each profile.
	profileDirs []string
}

func ompLayout(extraStores []string) layout {
	var l layout
	var dataDirs []string
	if home, err := os.UserHomeDir(); err == nil {
		config := filepath.Join(home, cmp.Or(os.Getenv("PI_CONFIG_DIR"), ".omp"))
		xdg := filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "omp")
		l.profileDirs = []string{filepath.Join(config, "profiles"), filepath.Join(xdg, "profiles")}
		l.agentDirs = []string{filepath.Join(config, "agent")}
		for _, profile := range children(l.profileDirs[0], os.ModeDir) {
			l.agentDirs = append(l.agentDirs, filepath.Join(profile, "agent"))
		}
		dataDirs = append(children(l.profileDirs[1], os.ModeDir), xdg, filepath.Join(home, ".omp", "agent"))
	}
	if dir := os.Getenv("PI_CODING_AGENT_DIR"); dir != "" {
		if dir, err := filepath.Abs(dir); err == nil && !slices.Contains(slices.Concat(l.agentDirs, piLayout().agentDirs), dir) {
			l.agentDirs = append(l.agentDirs, dir)
		}
	}
	for _, dir := range slices.Concat(l.agentDirs, dataDirs) {
		l.stores = append(l.stores, storesIn(dir)...)
	}
	l.stores = append(l.stores, os.Getenv("PI_CODING_AGENT_SESSION_DIR"))
	for _, store := range extraStores {
		if info, err := os.Stat(store); err == nil && !info.IsDir() {
			continue // another agent's database
		}

		// An extra store is an agent directory, or a directory of sessions.
		if inside := jsonl.Existing(storesIn(store)...); len(inside) > 0 {
			l.stores = append(l.stores, inside...)
		} else {
			l.stores = append(l.stores, store)
		}
	}
	return l
}

func storesIn(agentDir string) []string {
	return []string{filepath.Join(agentDir, "sessions"), filepath.Join(agentDir, "archive", "sessions")}
}

// piLayout is empty until pi has run, so that nothing is installed for an agent that is not in use.
func piLayout() layout {
	home, err := os.UserHomeDir()
	if err != nil || len(jsonl.Existing(filepath.Join(home, ".pi"))) == 0 {
		return layout{}
	}
	dir := filepath.Join(home, ".pi", "agent")
	return layout{agentDirs: []string{dir}, stores: []string{filepath.Join(dir, "sessions")}}
}

// pointedTo returns the root transcripts outside the stores, which --session-dir puts there.
func (l layout) pointedTo() []string {
	var transcripts []string
	for _, dir := range l.agentDirs {
		for _, pointer := range children(filepath.Join(dir, "custom-session-files"), 0) {
			if target, err := os.ReadFile(pointer); err == nil {
				transcripts = append(transcripts, strings.TrimSpace(string(target)))
			}
		}
	}
	return jsonl.Existing(transcripts...)
}

func (l layout) profileOf(transcript string) string {
	for _, dir := range jsonl.Existing(l.profileDirs...) {
		if inside, ok := strings.CutPrefix(transcript, dir+separator); ok {
			profile, _, _ := strings.Cut(inside, separator)
			return profile
		}
	}
	return ""
}

// children returns the paths in dir that have the given type, following symbolic links.
func children(dir string, fileType os.FileMode) []string {
	entries, _ := os.ReadDir(dir) // most of these directories do not exist
	var paths []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); err == nil && info.Mode().Type() == fileType {
			paths = append(paths, path)
		}
	}
	return paths
}
