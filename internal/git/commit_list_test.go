package git

import (
	"reflect"
	"strings"
	"testing"

	"provenance/internal/testenv"
)

func TestAListedCommitIsTheOneThatIsStored(t *testing.T) {
	testenv.Isolate(t)
	repo := Repo{Dir: t.TempDir()}
	testenv.Git(t, repo.Dir, "init", "-q")
	for _, setting := range [][2]string{{"i18n.logOutputEncoding", "UTF-16"}, {"color.ui", "always"}, {"format.pretty", "oneline"}} {
		testenv.Git(t, repo.Dir, "config", setting[0], setting[1])
	}
	tree, _ := repo.Line(t.Context(), "write-tree")
	const people = "author Zoë <zoe@example.com> 1700000000 +0530\ncommitter Bot <bot@example.com> 1700000100 -0800\n"

	for rest, want := range map[string]string{
		"\nFix it\n\n    indented\n\tby a tab\nparent 1\n":       "Fix it\n\n    indented\n\tby a tab\nparent 1\n",
		"gpgsig -----BEGIN\n \n author X\n -----END\n\nSigned\n": "Signed\n",
		"encoding ISO-8859-1\n\nCaf\xe9\n":                       "Café\n",
		"\nCaf\xe9\n":                                            "Caf\uFFFD\n",
		"\n":                                                     "",
	} {
		written, err := repo.Pipe(t.Context(), []byte("tree "+tree+"\n"+people+rest), "hash-object", "-w", "-t", "commit", "--stdin")
		if err != nil {
			t.Fatal(err)
		}
		id := strings.TrimSpace(string(written))

		listed, listErr := repo.List(t.Context(), id)
		stored, err := repo.Commits(t.Context(), []string{id})
		if listErr != nil || err != nil || !reflect.DeepEqual(listed, stored) || stored[0].Message != want || stored[0].Author != "Zoë" {
			t.Errorf("%q:\nlisted %+v, %v\nstored %+v, %v", rest, listed, listErr, stored, err)
		}
	}
}
