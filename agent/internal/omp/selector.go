package omp

import (
	"slices"
	"strings"

	"provenance/internal/base/lazy"
)

var (
	// taggedPath is how a read's heading names a file, which models copy into other calls: [FILE#TAG].
	taggedPath = lazy.Regexp(`^\[(.+?)(?:#\w+)?\]$`)
	// selector picks lines or a view of a file, as in FILE:1..2,9+3:raw.
	selector = lazy.Regexp(`(?i)(:(raw|conflicts|img|(L?[\d,+-]|\.\.)+))+$`)
)

// filePath returns the file that an argument names, or "" for a URL or one of omp's own devices.
func filePath(argument string) string {
	path := strings.Trim(strings.TrimSpace(argument), `"`)
	if strings.HasPrefix(path, "[") {
		if match := taggedPath().FindStringSubmatch(path); match != nil {
			path = match[1]
		}
	}

	path = strings.TrimPrefix(strings.TrimPrefix(path, ":"), "file://")
	if strings.HasPrefix(path, "@/") || strings.HasPrefix(path, "@~") {
		path = path[1:]
	}
	if strings.Contains(path, "://") {
		return ""
	}
	return path
}

// readPaths returns every file that the argument of a read may name. omp splits it into a list
// only where no file has the whole name, which cannot be told afterwards, so both are returned.
func readPaths(argument string) []string {
	isSeparator := func(r rune) bool { return r == ';' || r == ',' || r == ' ' || r == '\n' }
	listed := strings.FieldsFunc(withoutSelector(argument), isSeparator)

	var paths []string
	for _, part := range append([]string{argument}, listed...) {
		// A selector may stand inside the brackets or quotes around a path, or after them.
		path := filePath(withoutSelector(filePath(part)))
		if path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func withoutSelector(argument string) string {
	if !strings.Contains(argument, ":") {
		return argument
	}
	return selector().ReplaceAllString(argument, "")
}
