package cli_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var (
	shownCommand = regexp.MustCompile(`(?m)^(?: {4})?(?:\./skybeam|skybeam|go run \.) ([a-z]+(?: +[^#\s]\S*)*) *(?:# .*)?$`)
	codeBlock    = regexp.MustCompile("(?s)```sh\n.*?```|\n\n(?: {4}[^\n]*\n)+")
	shownFile    = regexp.MustCompile("(?s)```yaml\n# (\\S+\\.yaml)\n(.*?)```")
	shownLink    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	// These take minutes, a cluster or another program. Other tests run their like, so here only their flags are checked.
	onlyParsed = regexp.MustCompile(`^reproduce|^benchmark|^compare.* (gru|dl-mdc)-paper|^train (link|precoder|estimator) --(scenario|out|seed)|--slurm|exec:|square|--precision`)
	shortened  = regexp.MustCompile(`^(compare|batch|dataset precoder)`)
	surveyed   = regexp.MustCompile(`^(dataset|score) .*paper-drones`)
)

func manual(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	read := func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".md" {
			var text []byte
			text, err = os.ReadFile(path)
			pages[path] = string(text)
		}
		return err
	}
	for _, root := range []string{"../README.md", "../docs"} {
		if err := filepath.WalkDir(root, read); err != nil {
			t.Fatal(err)
		}
	}
	return pages
}

// readersFolder returns a folder with the files that the manual takes its reader to have.
func readersFolder(t *testing.T, page string) string {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/reader.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, shown := range shownFile.FindAllStringSubmatch(page, -1) {
		archive.Files = append(archive.Files, txtar.File{Name: shown[1], Data: []byte(shown[2])})
	}
	flights := "flight,step,x,y,z,beam\n"
	for row := range 16 * 30 {
		flights += fmt.Sprintf("%d,%d,%d,%d,40,%d\n", row/30, row%30, row%30, 50+row/30, row%30/3)
	}
	archive.Files = append(archive.Files, txtar.File{Name: "flights.csv", Data: []byte(flights)})
	folder := t.TempDir()
	for _, file := range archive.Files {
		if err := os.WriteFile(filepath.Join(folder, file.Name), file.Data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.CopyFS(filepath.Join(folder, "docs", "examples"), os.DirFS("../docs/examples")); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestTheManualsCommandsRun(t *testing.T) {
	for path, page := range manual(t) {
		commands := shownCommand.FindAllStringSubmatch(strings.Join(codeBlock.FindAllString(page, -1), "\n"), -1)
		if len(commands) == 0 {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			folder := readersFolder(t, page)
			for _, shown := range commands {
				line := shown[1]
				switch {
				case onlyParsed.MatchString(line) || needsAMissingModel(folder, line):
					line += " --help"
				case strings.Contains(line, "handovers.yaml"): // whose flows start late
					line += " --set duration=550ms --set seeds=2"
				case shortened.MatchString(line):
					line += " --set duration=50ms --set seeds=2"
				case strings.HasPrefix(line, "place"):
					line += " --set duration=50ms --seeds 2 --search-seeds 1"
				case strings.HasPrefix(line, "dataset --out"):
					line += " --worlds 4"
				case surveyed.MatchString(line):
					line += " --set learning.samples=2000"
				}
				command := exec.CommandContext(t.Context(), "sh", "-c", "skybeam "+line)
				command.Dir = folder
				if output, err := command.CombinedOutput(); err != nil {
					t.Errorf("skybeam %s: %v\n%s", line, err, output)
				}
			}
		})
	}
}

// needsAMissingModel reports whether a command reads what one that was only parsed would have made.
func needsAMissingModel(folder, line string) bool {
	made := regexp.MustCompile(`(?:model[= ]|--channels )(\S+\.(?:safetensors|npy))`).FindStringSubmatch(line)
	if made == nil {
		return false
	}
	_, err := os.Stat(filepath.Join(folder, made[1]))
	return err != nil
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for path, page := range pages {
		for _, link := range shownLink.FindAllStringSubmatch(regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(page, ""), -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			heading := regexp.MustCompile("(?im)^#+ `?" + strings.ReplaceAll(link[2], "-", `\W+`) + "`?$")
			if _, err := os.Stat(target); err != nil || link[2] != "" && !heading.MatchString(pages[target]) {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
	}
}

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	listed := regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)
	for left := [][]string{nil}; len(left) > 0; left = left[1:] {
		help, err := exec.CommandContext(t.Context(), "skybeam", append(left[0], "--help")...).Output()
		if err != nil || !strings.Contains(string(help), "\nExamples:\n  ") {
			t.Errorf("skybeam %v has no example: %v", left[0], err)
		}
		if strings.Contains(string(help), "(default [])") {
			t.Errorf("skybeam %v shows an empty list as a flag's default", left[0])
		}
		if below := listed.FindSubmatch(help); below != nil {
			for line := range strings.Lines(string(below[1])) {
				if name := strings.Fields(line)[0]; name != "help" && name != "completion" {
					left = append(left, append(append([]string{}, left[0]...), name))
				}
			}
		}
	}
}
