package settings

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"provenance/internal/testenv"
)

func TestARepositorysSettingIsFollowedOnlyWithinIt(t *testing.T) {
	home, err := filepath.EvalSymlinks(testenv.Isolate(t))
	if err != nil {
		t.Fatal(err)
	}
	shop := filepath.Join(home, "shop")
	testenv.WriteFile(t, filepath.Join(shop, "talks", "note"), "")
	testenv.WriteFile(t, filepath.Join(home, ".tool", name), `{"dir": "mine"} // relative to the repository`)
	if out, err := exec.Command("git", "init", "-q", shop).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	t.Chdir(filepath.Join(shop, "talks"))

	mine := filepath.Join(shop, "mine")
	for setting, want := range map[string][]string{"talks": {mine, filepath.Join(shop, "talks")}, "..": {mine}, "~": {mine}} {
		testenv.WriteFile(t, filepath.Join(shop, ".tool", name), fmt.Sprintf(`{"dir": %q}`, setting))

		got := Directories(filepath.Join(home, ".tool"), ".tool", func(all map[string]string) string { return all["dir"] })
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", setting, got, want)
		}
	}
}
