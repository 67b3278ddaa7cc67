package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

func TestAUsersModuleOutsideTheCheckoutHasTheWholeCommandLine(t *testing.T) {
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	module := t.TempDir()
	if err := os.CopyFS(module, os.DirFS("../docs/examples/go")); err != nil {
		t.Fatal(err)
	}
	// With all of our requirements, the build needs no module file that building the tests has not fetched.
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(checkout, name))
		if err == nil {
			err = os.WriteFile(filepath.Join(module, name), text, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	mine := filepath.Join(module, "mine.exe")
	for _, step := range []struct {
		status  int
		want    string
		command []string
	}{
		{0, "", []string{"go", "mod", "edit", "-module=example.org/mine"}},
		{0, "", []string{"go", "mod", "edit", "-require=github.com/skybeam-sim/skybeam@v0.0.0", "-replace=github.com/skybeam-sim/skybeam=" + checkout}},
		{0, "skybeam/cli\n", []string{"go", "list", "-deps"}},
		// In a workspace the checkout keeps its own version, so even under -trimpath its packages needn't be compiled again.
		{0, "", []string{"go", "work", "init", ".", checkout}},
		{0, "^$", []string{"go", "build", "-o", mine}},
		{0, `square +probes a square.*\n +reach=1\n`, []string{mine, "list"}},
		{0, `\nsquare:reach=2 +\d+`, []string{mine, "compare", "--link", "track", "--link", "square:reach=2", "--seeds", "2", "--set", "duration=200ms"}},
		{2, `reach.*at most 8`, []string{mine, "run", "--link", "square:reach=9"}},
		{0, `distance_m +2\n`, []string{mine, "run", "--set", "duration=1s", "--set", "radio.channel=radome", "--set", "drones.drone.mobility={model: climb, from: [100, 0, 40]}"}},
	} {
		command := exec.CommandContext(t.Context(), step.command[0], step.command[1:]...)
		command.Dir, command.Env = module, append(os.Environ(), "GOPROXY=off", "GOWORK=")
		if output, err := command.CombinedOutput(); command.ProcessState.ExitCode() != step.status || !regexp.MustCompile(step.want).Match(output) {
			t.Fatalf("%q: %v\n%s", step.command, err, output)
		}
	}
}
