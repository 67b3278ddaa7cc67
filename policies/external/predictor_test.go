package external_test

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/policies/gru"
)

// predict is the embedded model as a program. Its options are the fields of "predictor", after any word "binary".
func predict(input *bufio.Reader, options string) {
	model, _ := gru.Embedded()
	pass, states := model.Network.NewPass(), map[int][]float32{}
	options, isBinary := strings.CutPrefix(options, "binary")
	_, _ = input.ReadBytes('\n')
	fmt.Printf(`{"protocol":1,"binary":%t,"predictor":{%s}}`+"\n", isBinary, options)
	for line, err := input.ReadBytes('\n'); err == nil; line, err = input.ReadBytes('\n') {
		var message struct {
			Bytes  int
			Drones []int
			Inputs []float32
		}
		if _ = json.Unmarshal(line, &message); isBinary {
			data, inputs := make([]byte, message.Bytes), make([]float32, message.Bytes/4)
			_, _ = io.ReadFull(input, data)
			_, _ = binary.Decode(data, binary.LittleEndian, inputs)
			line, _ = input.ReadBytes('\n')
			_ = json.Unmarshal(line, &message) // all but the block
			message.Inputs = inputs
		}
		model.Scaling.Apply(message.Inputs, message.Inputs)
		logits := make([]float32, len(message.Drones)*gru.Outputs)
		for row, drone := range message.Drones {
			if states[drone] == nil {
				states[drone] = make([]float32, model.Network.StateLen())
			}
			pass.Step(logits[row*gru.Outputs:][:gru.Outputs], states[drone], message.Inputs[row*gru.Inputs:][:gru.Inputs], nil)
		}
		const answer = `{"logits":%s,"operations":%d}`
		operations := 2*gru.Inputs + model.Network.Operations(1)
		if isBinary {
			fmt.Print(withBytes(logits, fmt.Sprintf(answer, fmt.Sprintf(`{"type":"float32","count":%d}`, len(logits)), operations)))
		} else {
			list, _ := json.Marshal(logits)
			fmt.Printf(answer+"\n", list, operations)
		}
	}
}

func TestTheEmbeddedModelAsAPredictorFliesAsGruDoes(t *testing.T) {
	for _, c := range []struct{ native, options, set string }{
		{"gru", "binary", "duration=3s"},
		{"gru:top_k=4,thrift=false", `"top_k":4,"thrift":false`, "duration=500ms"},
		{"gru", "binary", "control.latency=0s"}, // more drones are due together
	} {
		native := runOf(t, "downtown", "duration=1s", "frame=5ms", c.set, "policies.link="+c.native)
		program := runOf(t, "downtown", "duration=1s", "frame=5ms", c.set, "policies.link="+child("predict "+c.options))
		if native.Fingerprint != program.Fingerprint {
			t.Errorf("%v: %v as a program, and %v natively", c, program.Metrics, native.Metrics)
		}
	}
}

func TestAPredictorIsScoredAsItsModelIs(t *testing.T) {
	score := func(args ...string) string {
		status, stdout, stderr := skybeam(t, append([]string{"score", "downtown", "--json", "--set=duration=1s", "--set=frame=5ms", "--set=seeds=2"}, args...)...)
		if status != 0 {
			t.Fatal(stderr)
		}
		return stdout
	}
	native, program := score("--model=gru"), score("--model=mine", "--define=mine="+child("predict binary"))
	if strings.Replace(native, `"gru"`, `"mine"`, 1) != program {
		t.Errorf("got %s, want %s", program, native)
	}
	for cause, args := range map[string][]string{
		"only a predictor has logits":         {"downtown", "--model", child("greet")},
		"is no predictor of a history":        {"--data=flights.csv", "--model", child(predictorWelcome)},
		"add --set learning.examples=history": {"downtown", "--model", child(`answer {"protocol":1,"predictor":{"history":{}}}`)},
		"is neither a model nor a program":    {"downtown", "--model=mine", "--define=mine=track"},
	} {
		_, _, stderr := skybeam(t, append([]string{"score"}, args...)...)
		wantAll(t, stderr, cause)
	}
}

const predictorWelcome = `answer {"protocol":1,"predictor":{}}`

func logitsOf(value string) string {
	return `"logits":[` + strings.Repeat(value+",", gru.Outputs-1) + value + "]"
}

// With one drone nothing queues, so a decision's time is linear in what its step is said to cost.
func TestAPredictorPaysWhatItStates(t *testing.T) {
	scenario := write(t, t.TempDir(), "hover.yaml", hover)
	latency := func(cost string) float64 {
		value, _ := runOf(t, scenario, "control.speed=1GFLOP/s", "policies.link="+child(predictorWelcome, "keep {"+logitsOf("-1")+cost+"}")).Metrics.Get("decision_latency_us")
		return value
	}
	free := latency("")
	timed, counted, both := latency(`,"latency_s":1e-4`)-free, latency(`,"operations":1e5`)-free, latency(`,"operations":1e5,"latency_s":1e-4`)-free
	if !(timed > 10 && timed < 100) || math.Abs(counted-timed) > 0.01 || math.Abs(both-2*timed) > 0.01 {
		t.Errorf("100 µs a step adds %v µs to a decision as a time, %v µs as operations, and %v µs as both", timed, counted, both)
	}
}

func TestABadPredictionEndsTheRun(t *testing.T) {
	scenario := write(t, t.TempDir(), "hover.yaml", hover)
	nan := make([]float32, gru.Outputs)
	nan[50] = float32(math.NaN())
	for cause, steps := range map[string][]string{
		"gave 2 logits for 1 rows":            {predictorWelcome, `answer {"logits":[1,2]}`},
		`drone "scout": gave NaN as logit 50`: {predictorWelcome, sending(withBytes(nan, `{"logits":{"type":"float32","count":52}}`))},
		"gave 1e+39 as logit 0":               {predictorWelcome, "answer {" + logitsOf("1e39") + "}"},
		"counted -1 operations":               {predictorWelcome, "answer {" + logitsOf("0") + `,"operations":-1}`},
		`unknown field "decisions"`:           {predictorWelcome, `answer {"decisions":[{}]}`},
		"ended without answering":             {predictorWelcome, "die"},
		"did not learn from a history":        {`answer {"protocol":1,"predictor":{"history":{"note":"null"}}}`},
		"top_k of 26; give 1 to 25":           {`answer {"protocol":1,"predictor":{"top_k":26}}`},
	} {
		status, _, stderr := skybeam(t, "run", scenario, "--link", child(steps...))
		if status != 1 {
			t.Errorf("%v gives status %d", steps, status)
		}
		wantAll(t, stderr, "the link policy failed at ", cause)
	}
	_, _, stderr := skybeam(t, "run", scenario, "--link", child(predictorWelcome, "hang")+",timeout=100ms,startup=60s")
	wantAll(t, stderr, "no answer within 100ms")
	_, _, stderr = skybeam(t, append([]string{"run", scenario, "--precoder", child(predictorWelcome)}, hybrid...)...)
	wantAll(t, stderr, "is a predictor; give it to --link")
}
