//go:build e2e

package e2e

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"provenance/internal/testenv"
)

var screenshots = flag.String("screenshots", "",
	"write pictures of the pages to this absolute `directory`; chromium/report.png and review.png are those in docs")

// inEachBrowser runs a test in a sandbox of its own for each browser. browse runs a script of testdata/browser there.
func inEachBrowser(t *testing.T, test func(s *sandbox, browse func(script, address string))) {
	for _, name := range []string{"chromium", "firefox-esr"} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			if err := os.CopyFS(filepath.Join(s.home, "browser"), os.DirFS("testdata/browser")); err != nil {
				t.Fatal(err)
			}
			s.run("ln", "-s", filepath.Dir(npmTool(t, "scripts", "puppeteer-core")), s.home)

			pictures := filepath.Join(cmp.Or(*screenshots, s.home), name)
			test(s, func(script, address string) {
				s.run(program(t, "node"), filepath.Join(s.home, "browser", script), program(t, name), pictures, address)
			})
		})
	}
}

func TestReportInBrowser(t *testing.T) {
	inEachBrowser(t, func(s *sandbox, browse func(script, address string)) {
		s.sh("provenance demo --dir ../demo")
		s.sh("../demo/enter provenance triage --log ci.log --format html >report.html")
		browse("report.mts", "file://"+filepath.Join(s.repo, "report.html"))

		s.sh("../demo/enter provenance show --format html >review.html")
		browse("review.mts", "file://"+filepath.Join(s.repo, "review.html"))
	})
}

func TestServedPagesInBrowser(t *testing.T) {
	const password, id = "open-sesame", "01a2ae1d-0000-7000-8000-000000000001"

	inEachBrowser(t, func(s *sandbox, browse func(script, address string)) {
		if err := testenv.CopyStore("omp-18", filepath.Join(s.home, ".omp/agent"), s.home); err != nil {
			s.t.Fatal(err)
		}
		testenv.Isolate(s.t) // for Plant's git

		testenv.PlantTree(s.t, s.home, s.repo, "01a2ae1d-0000-7000-8000-000000000002")

		// The commit needs code, since one of prose alone is not warned of a failed check.
		const code = "package total\n"
		testenv.WriteFile(s.t, filepath.Join(s.repo, "total.go"), code)
		testenv.Git(s.t, s.repo, "add", "total.go")
		write := testenv.Call{Tool: "write", Arguments: map[string]any{"path": "total.go", "content": code}}
		testenv.Plant(s.t, s.home, s.repo, id, testenv.Markup+strings.Repeat("long", 500), 1000, write)

		host, stop := s.serve(password)
		defer stop()
		browse("served.mts", "http://dev:"+password+"@"+host)
	})
}
