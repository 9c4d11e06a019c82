package attribution

import (
	"path"
	"slices"
	"strings"

	"provenance/internal/parse/shell"
	"provenance/internal/session/activity"
	"provenance/internal/trace/identity"
	"provenance/sessionstore"
)

// pool has the edits of all candidate sessions, with their paths resolved once.
type pool struct {
	repository *identity.Repository

	// trees has the sessions by their roots.
	trees map[string][]*member
	// byName has the edits by the names of their files, and moves by the names on both sides. Both are in lower case.
	byName, moves map[string][]*pooledEdit
	// patterns are the edits that may be of any file.
	patterns []*pooledEdit
	// times are those of all edits, in order.
	times []int64
}

// member is a session in a pool.
type member struct {
	*activity.Outline
	store *sessionstore.Store
	// isLocal is false for a snapshot, whose paths are those of another machine.
	isLocal bool
	// directory is where it ran.
	directory string
	edits     []*pooledEdit
}

// pooledEdit is an edit under one of the paths that it can stand for.
type pooledEdit struct {
	*activity.EditOutline
	member *member
	index  int
	// path and to are resolved.
	path, to string
}

func newPool(repository *identity.Repository) *pool {
	return &pool{
		repository: repository,
		trees:      map[string][]*member{},
		byName:     map[string][]*pooledEdit{},
		moves:      map[string][]*pooledEdit{},
	}
}

func (p *pool) add(store *sessionstore.Store, isLocal bool, outlines []*activity.Outline) {
	sorted := len(p.times)
	for _, outline := range outlines {
		if p.find(outline.RootID, outline.ID) != nil {
			continue
		}

		m := &member{Outline: outline, store: store, isLocal: isLocal}
		m.directory = p.resolve(m, outline.Location.Directory)[0]
		p.trees[m.RootID] = append(p.trees[m.RootID], m)
		for i := range outline.Edits {
			p.addEdit(m, i)
		}
	}

	if len(p.times) > sorted {
		slices.Sort(p.times)
	}
}

func (p *pool) addEdit(m *member, index int) {
	outline := &m.Edits[index]
	p.times = append(p.times, outline.Time)

	for _, resolved := range p.resolve(m, outline.Path) {
		edit := &pooledEdit{EditOutline: outline, member: m, index: index, path: resolved}
		name := nameOf(resolved)

		switch {
		case outline.To != "":
			edit.to = p.resolve(m, outline.To)[0]
			for _, name := range slices.Compact([]string{name, nameOf(edit.to)}) {
				p.moves[name] = append(p.moves[name], edit)
			}
		case edit.isPattern():
			p.patterns = append(p.patterns, edit)
		default:
			p.byName[name] = append(p.byName[name], edit)
			m.edits = append(m.edits, edit)
		}
	}
}

func (p *pool) resolve(m *member, name string) []string {
	if !m.isLocal {
		return []string{shell.Resolve("", name)}
	}
	return p.repository.Resolve(name)
}

func (p *pool) find(rootID, id string) *member {
	for _, m := range p.trees[rootID] {
		if m.ID == id {
			return m
		}
	}
	return nil
}

func nameOf(file string) string { return strings.ToLower(path.Base(file)) }

func (e *pooledEdit) isPattern() bool { return strings.Contains(e.path, "*") }

// matches reports whether a pattern takes in a path.
func (e *pooledEdit) matches(file string) bool {
	if directory, _, isDeep := strings.Cut(e.path, activity.AnyFile); isDeep {
		return strings.HasPrefix(file, directory)
	}
	if fixed := strings.IndexAny(e.path, `*?[\`); !strings.HasPrefix(file, e.path[:fixed]) {
		return false // that is most files, and much quicker to see
	}
	matched, _ := path.Match(e.path, file) // a malformed pattern matches nothing
	return matched
}
