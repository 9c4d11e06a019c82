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
	"provenance/internal/ui/report"
	"provenance/resolver"
)

type triageInput struct {
	CI            string `json:"ci,omitempty" jsonschema:"latest, for this branch's latest failed CI run, or a run's id or URL. Give this, file or log."`
	File          string `json:"file,omitempty" jsonschema:"The path of a CI log or of JUnit XML."`
	Log           string `json:"log,omitempty" jsonschema:"The failing output itself."`
	Range         string `json:"range,omitempty" jsonschema:"The commits to rank, such as origin/main..HEAD. It can usually be left out."`
	Offset        count  `json:"offset,omitempty" jsonschema:"How many suspects to skip."`
	FailureOffset count  `json:"failureOffset,omitempty" jsonschema:"With format json: how many failures to skip."`
}

func (c call) triageLog(ctx context.Context, input triageInput) (answer, error) {
	request := triage.Request{Range: input.Range, Run: input.CI}
	switch {
	case input.CI+input.File+input.Log == "" || (input.File != "" && input.Log != ""):
		return answer{}, errors.New("give ci, or either file or log")
	case input.Log != "":
		request.Logs = []triage.Log{{Name: "log", Reader: strings.NewReader(input.Log)}}
	case input.File != "":
		file, err := openRegular(c.resolver.Dir, input.File)
		if err != nil {
			return answer{}, err
		}
		defer file.Close()
		request.Logs = []triage.Log{{Name: input.File, Reader: file}}
	}

	ranking, err := c.resolver.Triage(ctx, request)
	if err != nil {
		return answer{}, err
	}

	ranking = privacy.For(c.scope.sees, ranking)
	if c.wantsJSON {
		return c.pageOfRanking(ctx, ranking, input), nil
	}

	// The text has only the first few failures and suspects, so it needs no pages.
	ranking.Traced = resolver.Report{}
	page, _ := pageFrom(ctx, c, []triage.Report{ranking}, 0, pageBytes, each(func(p *report.Printer, ranking triage.Report) {
		p.Triage(ranking)
		p.Warnings(ranking.Warnings)
	}))
	return answer{text: page.text(), Note: withWithheldNote(page.note, sessionsOf(ranking.Suspects))}, nil
}

func sessionsOf(suspects []triage.Suspect) (links []resolver.Link) {
	for _, suspect := range suspects {
		links = append(links, suspect.Links...)
	}
	return links
}

// pageOfRanking pages the suspects and the failures side by side, each with its share of the room.
func (c call) pageOfRanking(ctx context.Context, ranking triage.Report, input triageInput) answer {
	suspects, moreSuspects := pageFrom(ctx, c, ranking.Suspects, input.Offset, pageBytes*7/10, nil)
	failures, moreFailures := pageFrom(ctx, c, ranking.Failures, input.FailureOffset, pageBytes*2/10, nil)

	// The rest of the report is redacted and fitted without those two.
	ranking.Suspects = nil
	ranking.Failures = nil
	rest, _ := pageFrom(ctx, c, []triage.Report{ranking}, 0, pageBytes/10, nil)

	quoted := rest.items[0]
	quoted.Suspects = suspects.items
	quoted.Failures = failures.items

	note := withWithheldNote(cmp.Or(suspects.note, failures.note, rest.note), sessionsOf(suspects.items))
	result := answer{Quoted: quoted, Note: note}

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
