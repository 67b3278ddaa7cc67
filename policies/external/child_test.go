package external_test

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/skybeam-sim/skybeam/cli"
)

// TestMain lets the test binary stand in for skybeam, and for a user's program.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) > 1 && os.Args[1] == "skybeam":
		os.Args = os.Args[1:]
		cli.Main()
	case len(os.Args) > 1 && os.Args[1] == "child":
		play(os.Args[2:])
	default:
		os.Setenv("GORACE", "atexit_sleep_ms=0")
		os.Exit(m.Run())
	}
}

// play follows a script of steps, then gives idle answers until its input ends.
func play(steps []string) {
	input := bufio.NewReader(os.Stdin)
	var transcript *os.File
	read := func() []byte {
		line, _ := input.ReadBytes('\n')
		_, _ = transcript.Write(line) // there may be none
		return line
	}
	for _, step := range steps {
		switch verb, text, _ := strings.Cut(step, " "); verb {
		case "record":
			transcript, _ = os.Create(text)
		case "greet":
			read()
			fmt.Println(`{"protocol":1}`)
		case "answer":
			read()
			fmt.Println(text)
		case "idle":
			fmt.Println(answerEach(read(), "{}"))
		case "always":
			for line := read(); len(line) > 0; line = read() {
				fmt.Println(answerEach(line, text))
			}
		case "print":
			fmt.Println(text)
		case "warn":
			fmt.Fprintln(os.Stderr, text)
		case "repeat":
			for block := strings.Repeat(text, 1+1<<16/len(text)); ; {
				fmt.Print(block)
			}
		case "spawn":
			grandchild := exec.Command(os.Args[0], "child", "hang")
			grandchild.Stdout, grandchild.Stderr = os.Stdout, os.Stderr
			if grandchild.Start() != nil {
				os.Exit(9)
			}
		case "keep":
			for len(read()) > 0 {
				fmt.Println(text)
			}
		case "send":
			read()
			message, _ := hex.DecodeString(text)
			os.Stdout.Write(message)
		case "predict":
			predict(input, text)
		case "focus":
			focus(input, text)
		case "pause":
			time.Sleep(1200 * time.Millisecond)
		case "hang":
			time.Sleep(2 * time.Minute)
		case "die":
			os.Exit(3)
		}
	}
	for line := read(); len(line) > 0; line = read() {
		fmt.Println(answerEach(line, "{}"))
	}
}

func answerEach(line []byte, answer string) string {
	var message struct{ Observations, Soundings []json.RawMessage }
	if json.Unmarshal(line, &message) != nil {
		os.Exit(9)
	}
	key, count := "decisions", len(message.Observations)
	if count == 0 {
		key, count = "patterns", len(message.Soundings)
	}
	return fmt.Sprintf(`{%q:[%s%s]}`, key, strings.Repeat(answer+",", count-1), answer)
}

// child returns the policy that plays those steps.
func child(steps ...string) string {
	command := "'" + os.Args[0] + "' child"
	for _, step := range steps {
		command += " '" + step + "'"
	}
	quoted, _ := json.Marshal(command)
	return "exec:command=" + string(quoted)
}

func skybeamCommand(args ...string) *exec.Cmd {
	return exec.Command(os.Args[0], append([]string{"skybeam"}, args...)...)
}

// skybeam returns only once all who share its standard error have ended, or fails the test.
func skybeam(t *testing.T, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	command := skybeamCommand(args...)
	command.Stdout, command.Stderr = &out, &errs
	began := time.Now()
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	if time.Since(began) > 100*time.Second {
		t.Error("a process that hangs was left to end by itself")
	}
	return command.ProcessState.ExitCode(), out.String(), errs.String()
}

// hover has one drone at the station's broadside, which is beam 2080, and a surface that can serve it too.
const hover = `
duration: 100ms
stations: [{name: bs, position: [0, 0, 40]}]
surfaces: [{name: ris, position: [20, 10, 40], facing: {azimuth: -90deg}, array: {columns: 2, rows: 2}}]
drones: [{name: scout, mobility: {model: fixed, position: [30, 0, 40]}}]
city: {buildings: [{name: tower, footprint: [[50, 20], [60, 20], [60, 30], [50, 30]], height: 70m}]}
`

// hybrid makes a front end of hover's station, with four elements.
var hybrid = []string{"--link=oracle", "--set=stations.bs={front_end: ris-hybrid, rf_chains: 1, array: {columns: 2, rows: 2}}"}

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.1500s", part, text)
		}
	}
}
