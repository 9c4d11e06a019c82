package resolver_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"testing"

	"provenance/agent"
	"provenance/internal/testenv"
	"provenance/resolver"
	"provenance/sessionstore"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func ExampleResolver_Resolve() {
	// For the user's own sessions, leave out the extra store and set Path to sessionstore.DefaultPath().
	store, err := sessionstore.Open(sessionstore.Options{Sources: agent.Sources(agent.All("../testdata/stores/omp-18"))})
	if err != nil {
		log.Fatal(err)
	}
	defer store.Close()

	r := resolver.Resolver{Dir: repositoryWithOneCommit(), Store: store}
	defer r.Close()
	report, err := r.Resolve(context.Background(), "HEAD")
	if err != nil {
		log.Print(err)
		return
	}
	for _, link := range report.Commits[0].Sessions {
		fmt.Println(link.Root.ID, "has", len(link.Children), "children;", link.MadeBy.Name, "committed")
	}
	// Output: 01a2ae1d-6404-76c4-9a27-6ffddc70e8a0 has 2 children; Gamma committed
}

func repositoryWithOneCommit() string {
	dir := os.Getenv("HOME")
	for _, args := range [][]string{
		{"init"},
		{"commit", "--allow-empty", "--date=2026-12-25T16:51:35Z", "-m", "gamma: add the rates", "-m", "Omp-Session: 01a2ae1d-6404-76c4-9a27-6ffddc70e8a0"},
	} {
		if out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
			log.Fatalf("%v: %s", err, out)
		}
	}
	return dir
}
