package script

import (
	"cmp"
	"strings"

	"provenance/agent/internal/jsonl"
)

// printing is one use of text(), which adds an item to the script's output.
type printing struct {
	pattern pattern
	// optional says that it is on a branch, as in: if (r.session_id) text(r.session_id).
	optional bool
}

// Printed is what a script printed of one call's result, by the name of the field.
type Printed map[string]string

// Whole is the key in [Printed] of the result itself.
const Whole = ""

// Output returns the field "output", or what stands for it in a whole result, which is JSON or plain text.
func (p Printed) Output() string {
	var result struct {
		Output *string `json:"output"`
	}
	if jsonl.Unmarshal([]byte(p[Whole]), &result) == nil && result.Output != nil {
		return *result.Output
	}
	return cmp.Or(p["output"], p[Whole])
}

// maxOptional is the longest item that is taken for an optional one, which tends to be a remark.
const maxOptional = 80

// Match shares the items of a script's output out among its calls, by how the program prints them.
// It reports false if they do not fit the program, or if one may be any call's.
func (p Program) Match(items []string) ([]Printed, bool) {
	printed := make([]Printed, len(p.Calls))
	for i := range printed {
		printed[i] = Printed{}
	}

	surplus := len(items)
	for _, print := range p.prints {
		if !print.optional {
			surplus--
		}
	}
	if surplus < 0 {
		return nil, false
	}

	for _, print := range p.prints {
		switch {
		case !print.optional:
			if !print.pattern.match(items[0], printed) {
				return nil, false
			}
			items = items[1:]
		case surplus > 0 && len(items[0]) <= maxOptional && print.pattern.match(items[0], printed):
			items = items[1:]
			surplus--
		}
	}
	if len(items) > 0 {
		return nil, false
	}
	return printed, true
}

// match adds to printed what stands in a text where the pattern has a result, if the text fits.
func (p pattern) match(text string, printed []Printed) bool {
	// Strings and unknown parts take turns, with a string at each end.
	parts := asPattern(concatenate(p))
	text, fits := strings.CutPrefix(text, parts[0].(string))

	found := map[result]string{}
	for i := 1; fits && i < len(parts); i += 2 {
		var filling string
		switch next := parts[i+1].(string); {
		case i+2 == len(parts):
			filling, fits = strings.CutSuffix(text, next)
			text = ""
		case next == "":
			return false // nothing tells where one ends
		default:
			filling, text, fits = strings.Cut(text, next)
		}

		if from, isResult := parts[i].(result); isResult {
			found[from] = filling
		} else if len(filling) > maxOptional {
			return false
		}
	}
	if !fits || text != "" {
		return false
	}

	for from, filling := range found {
		printed[from.call][from.field] = filling
	}
	return true
}
