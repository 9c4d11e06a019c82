package activity

import "slices"

func hasAny(args []string, words string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return has(words, arg) })
}
