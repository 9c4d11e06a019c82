// Command ranking measures how often "provenance triage" names the commit that caused a failure, and fits its weights.
//
//	ranking plant DIR PROJECT   make the planted cases that DIR lacks; PROJECT is a clone of this repository
//	ranking score DIR...        run the provenance on the PATH over the cases, and print the tallies as JSON
//	ranking observe DIR...      print the clues of the cases' lines, as bench/ranking/clues.json.zst has them
//	ranking fit FILE            from those, print internal/diagnose/rank/weights.go, and on stderr how well it does
//
// A case is a directory DIR/PROJECT/NAME with a git repository named "repository", the failing run's "ci.log",
// and "case.json": {"range": "GOOD..BAD", "guilty": "WHOLE COMMIT ID"}. Real regressions can be laid out so too.
package main

import (
	"errors"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 3 && args[0] == "plant":
		return plantAll(args[1], args[2])
	case len(args) > 1 && args[0] == "score":
		return score(args[1:])
	case len(args) > 1 && args[0] == "observe":
		return printExamples(args[1:])
	case len(args) == 2 && args[0] == "fit":
		return fit(args[1])
	}
	return errors.New("usage: ranking plant DIR PROJECT | score DIR... | observe DIR... | fit FILE")
}
