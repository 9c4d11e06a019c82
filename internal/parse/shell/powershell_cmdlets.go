package shell

import (
	"path"
	"slices"
	"strings"
)

// parameters are a cmdlet's arguments. Names are in lower case, and have no dash.
type parameters struct {
	named      map[string][]value
	positional [][]value
}

// switches are the parameters that take no value.
var switches = []string{
	"append", "casesensitive", "confirm", "force", "noclobber", "nonewline", "notmatch", "passthru", "raw",
	"recurse", "simplematch", "unique", "verbose", "wait", "whatif", "r", "f", "rf",
}

func parametersOf(words []value) *parameters {
	all := &parameters{named: map[string][]value{}}
	for len(words) > 0 {
		name, isNamed := strings.CutPrefix(strings.ToLower(words[0].head), "-")
		if isNamed {
			words = words[1:]
		}
		if name, _, hasValue := strings.Cut(name, ":"); isNamed && (hasValue || slices.Contains(switches, name)) {
			all.named[name] = nil
			continue
		}

		count := min(1, len(words))
		for count < len(words) && words[count].isListed {
			count++
		}
		if isNamed {
			all.named[name] = words[:count]
		} else {
			all.positional = append(all.positional, words[:count])
		}
		words = words[count:]
	}
	return all
}

func (all *parameters) has(name string) bool {
	_, isGiven := all.named[name]
	return isGiven
}

// take returns the parameter with one of the names, or else the next that is given by position.
func (all *parameters) take(names ...string) []value {
	for _, name := range names {
		if given, isGiven := all.named[name]; isGiven {
			return given
		}
	}
	if len(all.positional) == 0 {
		return nil
	}

	given := all.positional[0]
	all.positional = all.positional[1:]
	return given
}

// paths takes the files that a cmdlet acts on.
func (all *parameters) paths() []string {
	return slashed(all.take("path", "literalpath", "filepath"))
}

func slashed(values []value) []string {
	paths := texts(values)
	for i, file := range paths {
		paths[i] = strings.ReplaceAll(file, `\`, "/")
	}
	return paths
}

// cmdlet follows a command if it is one of the cmdlets, or their aliases, that are known here.
func (p *powerShell) cmdlet(words []value, text string, s scope, input *value) (output value, isKnown bool) {
	name := strings.ToLower(words[0].text)
	given := parametersOf(words[1:])
	if given.has("whatif") {
		return unknownValue(), true
	}
	if p.changeLocation(name, given) || p.writeFile(name, given, input) {
		return unknownValue(), true
	}

	output = unknownValue()
	var args []string
	switch name {
	case "get-content", "gc", "cat", "type":
		args = append([]string{"cat"}, given.paths()...)
		if len(args) == 2 && !given.has("tail") && !given.has("totalcount") {
			output.file = args[1]
		}
	case "write-output", "write-host", "echo":
		output = joined(given.take("inputobject", "object"))
		args = []string{"echo", output.text}
	case "join-path":
		return value{text: path.Join(append(given.paths(), slashed(given.take("childpath"))...)...)}, true
	case "resolve-path":
		return joined(given.take("path", "literalpath")), true
	case "foreach-object", "foreach", "%":
		output = joined(given.take("process"))
		args = []string{"ForEach-Object"}
	case "invoke-pester":
		// It reports failures by its exit code only when it is asked to.
		args = append([]string{"Invoke-Pester"}, texts(words[1:])...)
		s.decisive = given.has("ci") || given.has("enableexit")
	default:
		if args = posixEqual(name, given); args == nil {
			return output, false
		}
	}

	p.run(args, text, s)
	return output, true
}

// posixEqual returns the command that does what a cmdlet does to files or to its input, or nil.
func posixEqual(name string, given *parameters) []string {
	switch name {
	case "move-item", "move", "mi", "mv":
		return slices.Concat([]string{"mv"}, given.paths(), slashed(given.take("destination")))
	case "copy-item", "copy", "cpi", "cp":
		return slices.Concat([]string{"cp"}, given.paths(), slashed(given.take("destination")))
	case "rename-item", "ren", "rni":
		file := strings.Join(given.paths(), "")
		return []string{"mv", "-T", file, path.Join(path.Dir(file), path.Base(strings.Join(slashed(given.take("newname")), "")))}
	case "remove-item", "ri", "del", "erase", "rm", "rd":
		return append([]string{"rm"}, given.paths()...)
	case "new-item", "ni", "mkdir", "md":
		return append([]string{"mkdir"}, given.paths()...)
	case "out-string", "out-host":
		return []string{"cat"}
	case "tee-object", "tee":
		if given.has("append") {
			return append([]string{"tee", "-a"}, given.paths()...)
		}
		return append([]string{"tee"}, given.paths()...)
	case "select-string", "sls":
		args := []string{"grep"}
		if given.has("notmatch") {
			args = append(args, "-v")
		}
		return slices.Concat(args, []string{strings.Join(texts(given.take("pattern")), "|")}, given.paths())
	case "select-object", "select":
		if given.has("first") {
			return append([]string{"head", "-n"}, texts(given.named["first"])...)
		}
		if given.has("last") {
			return append([]string{"tail", "-n"}, texts(given.named["last"])...)
		}
		return []string{"Select-Object"}
	default:
		return nil
	}
}

func (p *powerShell) changeLocation(name string, given *parameters) (isKnown bool) {
	switch name {
	case "set-location", "sl", "cd", "chdir":
		p.changeDirectory(given.paths())
	case "push-location", "pushd":
		p.locations = append(p.locations, p.dir)
		p.changeDirectory(append(given.paths(), "."))
	case "pop-location", "popd":
		if last := len(p.locations) - 1; last >= 0 {
			p.dir, p.locations = p.locations[last], p.locations[:last]
		}
	default:
		return false
	}
	return true
}

func (p *powerShell) writeFile(name string, given *parameters, input *value) (isKnown bool) {
	itemType := strings.Join(texts(slices.Concat(given.named["itemtype"], given.named["type"])), "")
	makesFile := (name == "new-item" || name == "ni") && !strings.EqualFold(itemType, "directory")
	if !makesFile && !slices.Contains([]string{"set-content", "add-content", "ac", "out-file"}, name) {
		return false
	}

	files := given.paths()
	content := unknownValue()
	if input != nil {
		content = *input
	} else if values := given.take("value", "inputobject"); len(values) > 0 {
		content = joined(values)
	}
	if !makesFile && !given.has("nonewline") {
		content = content.withNewline()
	}

	for _, file := range files {
		p.write(file, content, name == "add-content" || name == "ac" || given.has("append"))
	}
	return true
}

// write adds the command that puts content in a file: perl if that is the file's own, with replacements, and else tee.
func (p *powerShell) write(file string, content value, appends bool) {
	command := Command{Args: []string{"tee", file}, Dir: p.dir, Decisive: true}
	if content.isKnown {
		command.Input = content.text
	}

	switch {
	case appends:
		command.Args = []string{"tee", "-a", file}
	case len(content.replacements) > 0 && Resolve("", content.file) == Resolve("", file):
		const delimiter = "\x01"
		asPerl := strings.NewReplacer(`\`, `\\`, "$$", `\$`)

		command.Args = []string{"perl", "-pi"}
		for _, r := range content.replacements {
			script := strings.Join([]string{"s", r.pattern, asPerl.Replace(r.with), "g"}, delimiter)
			command.Args = append(command.Args, "-e", script)
		}
		command.Args = append(command.Args, file)
	}
	p.commands = append(p.commands, command)
}
