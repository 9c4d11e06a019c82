package attribution

import (
	"encoding/binary"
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
	byName map[string][]sessionEdits
	moves  map[string][]*pooledEdit
	// patterns are the edits that may be of any file.
	patterns []*pattern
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
	// digest differs between any two edits of any sessions.
	digest uint64
}

// sessionEdits are one session's edits of files with one name. Most sessions are too far from a change to be looked into.
type sessionEdits struct {
	member *member
	edits  []*pooledEdit
}

// pattern is an edit whose path has a wildcard.
type pattern struct {
	*pooledEdit
	// top is that of its checkout.
	top string
}

func newPool(repository *identity.Repository) *pool {
	return &pool{
		repository: repository,
		trees:      map[string][]*member{},
		byName:     map[string][]sessionEdits{},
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
	record := append(append(make([]byte, 0, 128), m.RootID...), m.ID...)
	digest := digestOf(binary.AppendUvarint(binary.AppendUvarint(record, uint64(index)), outline.Digest))

	for _, resolved := range p.resolve(m, outline.Path) {
		edit := &pooledEdit{EditOutline: outline, member: m, index: index, path: resolved, digest: digest}
		name := nameOf(resolved)

		switch {
		case outline.To != "":
			edit.to = p.resolve(m, outline.To)[0]
			for _, name := range slices.Compact([]string{name, nameOf(edit.to)}) {
				p.moves[name] = append(p.moves[name], edit)
			}
		case edit.isPattern():
			p.patterns = append(p.patterns, &pattern{edit, p.topOfPattern(edit)})
		default:
			named := p.byName[name]
			if len(named) == 0 || named[len(named)-1].member != m {
				named = append(named, sessionEdits{member: m})
				p.byName[name] = named
			}
			last := &named[len(named)-1]
			last.edits = append(last.edits, edit)
			m.edits = append(m.edits, edit)
		}
	}
}

// topOfPattern has no file's path to go by, so it takes the checkout's top or the session's.
func (p *pool) topOfPattern(edit *pooledEdit) string {
	fixed, _, _ := strings.Cut(edit.path, "*")
	if top := p.repository.CheckoutOf(path.Dir(fixed)); top != "" && edit.member.isLocal {
		return top
	}
	return strings.TrimSuffix(edit.member.directory, "/"+edit.Session.Subpath)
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

// mayHaveEdited is false if no edit, at any time or place, can have gone into a file.
func (p *pool) mayHaveEdited(file File) bool {
	return len(p.patterns)+len(p.moves)+len(p.byName[nameOf(file.Path)])+len(p.byName[nameOf(file.From)]) > 0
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
