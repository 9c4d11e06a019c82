package cilog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
)

// Files finds a repository's files from the paths in a log.
type Files struct {
	// byName has the files of each base name, sorted from their ends, so that those which end alike lie together.
	byName map[string][]string
}

// NewFiles takes paths that are relative to the repository's top, with slashes.
func NewFiles(paths []string) *Files {
	files := &Files{map[string][]string{}}
	for _, file := range paths {
		name := path.Base(file)
		files.byName[name] = append(files.byName[name], file)
	}
	for _, same := range files.byName {
		slices.SortFunc(same, compareFromEnd)
	}
	return files
}

func compareFromEnd(a, b string) int {
	for i := 1; i <= min(len(a), len(b)); i++ {
		if order := cmp.Compare(a[len(a)-i], b[len(b)-i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

// foreign matches the paths of toolchains and dependencies, whose files may be named as ours are.
var foreign = lazy.Regexp(`(^|/)(node_modules|site-packages|dist-packages|pkg/mod|\.cargo|rustc|hostedtoolcache|` +
	`[lL]ib/python[\d.]*|gems/[\w.-]+-\d[\w.-]*|lib/ruby)/|^/usr/(local/)?(go|lib|include)/|^node:`)

// find returns the file that a tool means by written, or "" if there is none or several could be.
// directory is where the tool ran, or its Go package, if the log says so.
func (f *Files) find(written, directory string) string {
	written = path.Clean(strings.ReplaceAll(written, `\`, "/"))
	candidates := f.byName[path.Base(written)]
	if len(candidates) == 0 {
		return ""
	}
	if foreign().MatchString(written) {
		return installedCopy(candidates, written)
	}

	longest := longestEnd(candidates, path.Join(strings.ReplaceAll(directory, `\`, "/"), written))
	for strings.HasPrefix(written, "../") {
		written = written[len("../"):]
	}

	// A file that has all of the path beats one that has only its end.
	if below := onlyOneEnding(candidates, "/"+written); below != "" && len(longest) < len(written) {
		return below
	}
	return longest
}

// installedCopy finds a Python project's own file where tox or pip has installed it before the tests.
func installedCopy(files []string, written string) string {
	_, inPackage, _ := strings.Cut(written, "site-packages/")
	if !strings.Contains(inPackage, "/") {
		return ""
	}

	for _, file := range []string{inPackage, "src/" + inPackage} {
		if _, found := slices.BinarySearchFunc(files, file, compareFromEnd); found {
			return file
		}
	}
	return ""
}

// longestEnd returns the longest of the files that whole ends with.
func longestEnd(files []string, whole string) string {
	for {
		if _, found := slices.BinarySearchFunc(files, whole, compareFromEnd); found {
			return whole
		}

		_, shorter, hasDirectory := strings.Cut(whole, "/")
		if !hasDirectory {
			return ""
		}
		whole = shorter
	}
}

// onlyOneEnding returns the file that ends so, unless several do.
func onlyOneEnding(files []string, end string) string {
	first, _ := slices.BinarySearchFunc(files, end, compareFromEnd)
	fits := func(i int) bool { return i < len(files) && strings.HasSuffix(files[i], end) }
	if fits(first) && !fits(first+1) {
		return files[first]
	}
	return ""
}

// ofClass returns the file of a class such as com.shop.CartTest$Empty, or of a Python module's class.
func (f *Files) ofClass(class string) string {
	class, _, _ = strings.Cut(class, "$")
	if class == "" {
		return ""
	}

	written := strings.NewReplacer(".", "/", `\`, "/").Replace(class)
	for _, extension := range []string{".java", ".kt", ".scala", ".groovy", ".cs", ".php", ".swift", ".py"} {
		if file := f.find(written+extension, ""); file != "" {
			return file
		}
	}

	if file := f.find(path.Dir(written)+".py", ""); file != "" {
		return file
	}

	jvmPackage, name := path.Split(written)
	return f.ofJVMClass(jvmPackage, name+".java")
}
