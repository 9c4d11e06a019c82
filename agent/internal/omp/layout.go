package omp

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/settings"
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

	// A data directory has sessions, but no extensions.
	var dataDirs []string
	if home, err := os.UserHomeDir(); err == nil {
		config := filepath.Join(home, cmp.Or(os.Getenv("PI_CONFIG_DIR"), ".omp"))
		data := filepath.Join(disk.Home("XDG_DATA_HOME", ".local/share"), "omp")
		configProfiles := filepath.Join(config, "profiles")
		dataProfiles := filepath.Join(data, "profiles")

		l.profileDirs = []string{configProfiles, dataProfiles}
		l.agentDirs = []string{filepath.Join(config, "agent")}
		for _, profile := range children(configProfiles, os.ModeDir) {
			l.agentDirs = append(l.agentDirs, filepath.Join(profile, "agent"))
		}
		dataDirs = append(children(dataProfiles, os.ModeDir), data, filepath.Join(home, ".omp", "agent"))
	}
	l.addChosenAgentDir()

	for _, dir := range slices.Concat(l.agentDirs, dataDirs) {
		l.stores = append(l.stores, storesIn(dir)...)
	}
	l.stores = append(l.stores, os.Getenv("PI_CODING_AGENT_SESSION_DIR"))
	for _, store := range extraStores {
		l.addExtraStore(store)
	}
	return l
}

// addChosenAgentDir follows a variable that omp shares with pi, unless it names a directory that either has already.
func (l *layout) addChosenAgentDir() {
	chosen := os.Getenv("PI_CODING_AGENT_DIR")
	if chosen == "" {
		return
	}

	known := slices.Concat(l.agentDirs, piLayout().agentDirs)
	if dir, err := filepath.Abs(chosen); err == nil && !slices.Contains(known, dir) {
		l.agentDirs = append(l.agentDirs, dir)
	}
}

// addExtraStore takes an agent directory, or a directory of sessions.
func (l *layout) addExtraStore(store string) {
	if info, err := os.Stat(store); err == nil && !info.IsDir() {
		return // another agent's database
	}

	if inside := disk.Existing(storesIn(store)...); len(inside) > 0 {
		l.stores = append(l.stores, inside...)
	} else {
		l.stores = append(l.stores, store)
	}
}

func storesIn(agentDir string) []string {
	return []string{filepath.Join(agentDir, "sessions"), filepath.Join(agentDir, "archive", "sessions")}
}

// piLayout is empty until pi has run, so that nothing is installed for an agent that is not in use.
func piLayout() layout {
	home, err := os.UserHomeDir()
	if err != nil || len(disk.Existing(filepath.Join(home, ".pi"))) == 0 {
		return layout{}
	}

	dir := filepath.Join(home, ".pi", "agent")
	type userSettings struct {
		SessionDir string `json:"sessionDir"`
	}
	chosen := settings.Directories(dir, ".pi", func(s userSettings) string { return s.SessionDir })
	return layout{agentDirs: []string{dir}, stores: append(chosen, filepath.Join(dir, "sessions"))}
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
	return disk.Existing(transcripts...)
}

// profileOf returns the name of the profile that has a transcript, or "".
func (l layout) profileOf(transcript string) string {
	for _, dir := range disk.Existing(l.profileDirs...) {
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
