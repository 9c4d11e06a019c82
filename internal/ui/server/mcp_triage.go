package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"provenance/internal/diagnose/triage"
	"provenance/internal/privacy"
	"provenance/resolver"
)

type triageInput struct {
	File          string `json:"file,omitempty" jsonschema:"The path of a CI log or of JUnit XML. Give this or log."`
	Log           string `json:"log,omitempty" jsonschema:"The failing output itself."`
	Range         string `json:"range,omitempty" jsonschema:"The commits to rank, such as origin/main..HEAD. The default is the unpushed ones."`
	Offset        count  `json:"offset,omitempty" jsonschema:"How many suspects to skip."`
	FailureOffset count  `json:"failureOffset,omitempty" jsonschema:"How many failures to skip."`
}

func (c call) triageLog(ctx context.Context, input triageInput) (answer, error) {
	if (input.File == "") == (input.Log == "") {
		return answer{}, errors.New("give either file or log")
	}

	log := triage.Log{Name: "log", Reader: strings.NewReader(input.Log)}
	if input.File != "" {
		file, err := openRegular(c.resolver.Dir, input.File)
		if err != nil {
			return answer{}, err
		}
		defer file.Close()
		log = triage.Log{Name: input.File, Reader: file}
	}

	ranking, err := c.resolver.Triage(ctx, triage.Request{Range: input.Range, Logs: []triage.Log{log}})
	if err != nil {
		return answer{}, err
	}
	return c.pageOfRanking(ctx, privacy.For(c.scope.sees, ranking), input), nil
}

// pageOfRanking pages the suspects and the failures side by side, each with its share of the room.
func (c call) pageOfRanking(ctx context.Context, ranking triage.Report, input triageInput) answer {
	suspects, moreSuspects := pageFrom(ctx, c, ranking.Suspects, input.Offset, pageBytes*7/10)
	failures, moreFailures := pageFrom(ctx, c, ranking.Failures, input.FailureOffset, pageBytes*2/10)

	// The rest of the report is redacted and fitted without those two.
	ranking.Suspects = nil
	ranking.Failures = nil
	rest, _ := pageFrom(ctx, c, []triage.Report{ranking}, 0, pageBytes/10)

	quoted := rest.items[0]
	quoted.Suspects = suspects.items
	quoted.Failures = failures.items

	var links []resolver.Link
	for _, suspect := range suspects.items {
		links = append(links, suspect.Links...)
	}
	result := answer{Quoted: quoted, Note: withWithheldNote(cmp.Or(suspects.note, failures.note, rest.note), links)}

	if moreSuspects != nil || moreFailures != nil {
		result.Next = nextPage{
			"offset":        int(input.Offset) + len(suspects.items),
			"failureOffset": int(input.FailureOffset) + len(failures.items),
		}
	}
	return result
}

// openRegular refuses a pipe or a device, which might never end, or be the server's own input.
func openRegular(dir, path string) (*os.File, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return os.Open(path)
}
