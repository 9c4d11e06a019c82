package cilog

import (
	"path"
	"strconv"
	"strings"

	"provenance/internal/base/lazy"
)

var (
	// lineNumber follows a path: as most tools, tsc, Python and .NET write it.
	lineNumber = lazy.Regexp(`:(?:line )?(\d{1,9})(?::\d+)?|\((\d{1,9}),\d+\)|", line (\d{1,9})`)
	// jvmFrame's groups are the package, the file's name and the line.
	jvmFrame = lazy.Regexp(`\bat (?:\S*/)?((?:[\w$]+\.)*)[\w$]+\.[^.(]+\(([\w$-]+\.\w+):(\d{1,9})\)`)
)

// placesIn returns the places that a line names.
func (f *Files) placesIn(line, directory string) []Place {
	if frame := jvmFrame().FindStringSubmatch(line); frame != nil {
		return f.placeOfFrame(frame[1], frame[2], frame[3])
	}

	var places []Place
	for _, match := range lineNumber().FindAllStringSubmatchIndex(line, 20) {
		// One of the three groups has matched, and the others are at -1.
		digits := line[max(match[2], match[4], match[6]):max(match[3], match[5], match[7])]
		number, _ := strconv.Atoi(digits) // at most nine digits
		if file := f.endOf(line[:match[0]], directory); file != "" {
			places = append(places, Place{file, number})
		}
	}
	return places
}

// ofJVMClass compares the package too, since a library's class may be named as ours is.
// A file need not lie in its package's directory, but in Java it is at least under the same organisation's.
func (f *Files) ofJVMClass(jvmPackage, name string) string {
	directory := strings.ReplaceAll(jvmPackage, ".", "/")
	if file := f.find(directory+name, ""); file != "" {
		return file
	}

	file := f.find(name, "")
	parts := strings.SplitAfter(directory, "/")
	organisation := strings.Join(parts[:min(len(parts), 3)], "")
	if path.Ext(name) == ".java" && !strings.Contains(file, organisation) {
		return ""
	}
	return file
}

func (f *Files) placeOfFrame(jvmPackage, name, digits string) []Place {
	file := f.ofJVMClass(jvmPackage, name)
	if file == "" {
		return nil
	}
	number, _ := strconv.Atoi(digits) // at most nine digits
	return []Place{{file, number}}
}

// endOf returns the file that text ends with. A path may have spaces and brackets, so it tries a few starts.
func (f *Files) endOf(text, directory string) (file string) {
	end := len(text)
	for range 5 {
		start := strings.LastIndexAny(text[:end], " \t\"'`([<=") + 1
		found := f.find(text[start:], directory)
		if len(found) > len(file) && strings.HasSuffix(found, file) {
			file = found
		}

		end = start - 1
		if end < 0 || foreign().MatchString(text[start:]) {
			break
		}
	}
	return file
}
