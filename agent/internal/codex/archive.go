package codex

// Files returns what the archive must copy of a session. A fork whose history is in another
// thread's rollout cannot be read from its own alone, and so has none.
func (a *Agent) Files(path string) []string {
	if h, err := readHeader(path); err == nil && h.Base.End > 0 {
		return nil
	}
	return []string{path}
}
