package omp

// Files returns what the archive must copy of a session: its transcript alone.
func (a *Agent) Files(path string) []string { return []string{path} }
