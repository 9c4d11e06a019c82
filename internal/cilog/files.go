package cilog

import (
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Files finds a repository's files from the paths in a log.
type Files struct {
	byName map[string][]string
}

// NewFiles takes paths that are relative to the repository's top, with slashes.
func NewFiles(paths []string) *Files {
	files := &Files{map[string][]string{}}
	for _, file := range paths {
		files.byName[path.Base(file)] = append(files.byName[path.Base(file)], file)
	}
	return files
}

// foreign matches the paths of toolchains and dependencies, whose files may be named as ours are.
var foreign = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|/)(node_modules|site-packages|dist-packages|pkg/mod|\.cargo|rustc|hostedtoolcache|[lL]ib/python[\d.]*)/|^/usr/(local/)?(go|lib|include)/|^node:`)
})

// find returns the file that a tool means by written, or "" if there is none or several could be.
// directory is where the tool ran, or its Go package, if the log says so.
func (f *Files) find(written, directory string) string {
	written = path.Clean(strings.ReplaceAll(written, `\`, "/"))
	candidates := f.byName[path.Base(written)]
	if len(candidates) == 0 || foreign().MatchString(written) {
		return ""
	}
	whole := "/" + path.Join(strings.ReplaceAll(directory, `\`, "/"), written)
	for strings.HasPrefix(written, "../") {
		written = written[len("../"):]
	}
	var longest string
	var below []string
	for _, file := range candidates {
		if strings.HasSuffix(whole, "/"+file) && len(file) > len(longest) {
			longest = file
		}
		if strings.HasSuffix(file, "/"+written) {
			below = append(below, file)
		}
	}
	// A file that has all of the path beats one that has only its end.
	if len(below) == 1 && len(longest) < len(written) {
		return below[0]
	}
	return longest
}

// lineNumber follows a path: as most tools, tsc and Python write it.
var lineNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`:(\d{1,9})(?::\d+)?|\((\d{1,9}),\d+\)|", line (\d{1,9})`)
})

// placesIn returns the places that a line names.
func (f *Files) placesIn(line, directory string) []Place {
	var places []Place
	for _, match := range lineNumber().FindAllStringSubmatchIndex(line, 20) {
		number, _ := strconv.Atoi(line[max(match[2], match[4], match[6]):max(match[3], match[5], match[7])]) // at most nine digits
		if file := f.endOf(line[:match[0]], directory); file != "" {
			places = append(places, Place{file, number})
		}
	}
	return places
}

// endOf returns the file that text ends with. A path may have spaces and brackets, so it tries a few starts.
func (f *Files) endOf(text, directory string) (file string) {
	end := len(text)
	for range 5 {
		start := strings.LastIndexAny(text[:end], " \t\"'`([<=") + 1
		if found := f.find(text[start:], directory); len(found) > len(file) && (file == "" || strings.HasSuffix(found, file)) {
			file = found
		}
		if end = start - 1; end < 0 || foreign().MatchString(text[start:]) {
			break
		}
	}
	return file
}
