package gru

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// readTiny returns the model of 4 units that PyTorch trained on an export. testdata/pytorch.py prints its logits.
func readTiny(t *testing.T) *modelfile.Model {
	t.Helper()
	file, err := modelfile.Read("testdata/tiny.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestLogitsArePyTorchs(t *testing.T) {
	model, err := Load(readTiny(t))
	if err != nil {
		t.Fatal(err)
	}
	network, state := model.newRunner(1), make([]float32, model.Network.StateLen())
	var step Step
	for n := range 3 {
		for i := range step.Inputs {
			step.Inputs[i] = float32(math.Sin(float64(n*Inputs + i)))
		}
		network.step(step.Logits[:], state, step.Inputs[:])
	}
	want := []float64{0.2987228, 0.6412144, 0.0625998, -0.8998814, 0.0372564}
	for i, at := range []int{0, 12, 37, PrepareLogit, SwitchLogit} {
		if got := float64(step.Logits[at]); !(math.Abs(got-want[i]) < 1e-5) {
			t.Errorf("logit %d is %v, and PyTorch's %v", at, got, want[i])
		}
	}
}

func TestAModelThatDoesNotFitIsRefusedWithTheRemedy(t *testing.T) {
	array := antenna.Array{Columns: 8, Rows: 8}
	site := &policies.Site{Routes: []policies.Route{{Name: "bs", Array: array, Codebook: antenna.NewCodebook(array, 2)}}}
	set := func(key, value string) func(*modelfile.Model) {
		return func(file *modelfile.Model) { file.Metadata[key] = value }
	}
	for want, spoil := range map[string]func(*modelfile.Model){
		"":                     func(*modelfile.Model) {},
		`policy "dl-mdc"`:      func(file *modelfile.Model) { file.Policy = "dl-mdc" },
		`inputs as "pictures"`: set(keyInputs, "pictures"),
		"input_names are not":  set(keyNames, `["x", "y"]`),
		"offsets reach 3":      set(keyOffsets, `{"reach": 3, "spacing_beamwidths": 0.56}`),
		"input_scaling needs":  set(keyScaling, `{"mean": [], "deviation": []}`),
		"route bs has another": set(keyCodebook, `{"oversampling": [1, 4]}`),
		"site_memory has":      set(keyMemory, `[{"edges": [{"kind": -1}]}]`),
		"fc.weight":            func(file *modelfile.Model) { delete(file.Tensors, "fc.weight") },
	} {
		file, path := readTiny(t), filepath.Join(t.TempDir(), "m.safetensors")
		spoil(file)
		if err := file.Write(path); err != nil {
			t.Fatal(err)
		}
		_, err := (&Config{Model: options.Path(path)}).NewLink(site)
		if want == "" {
			if err != nil {
				t.Errorf("a model that fits is refused: %v", err)
			}
		} else if !options.IsFault(err) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "skybeam train link --scenario") {
			t.Errorf("got %v, want a fault with %q and the remedy", err, want)
		}
	}
}

func TestInputsHaveNamesOfTheirOwn(t *testing.T) {
	if names := slices.Compact(slices.Sorted(slices.Values(InputNames()))); len(names) != Inputs {
		t.Errorf("%d names for %d inputs", len(names), Inputs)
	}
}

func TestLabelsLieOnTheLattice(t *testing.T) {
	l := Lattice{Expected: r2.Vec{X: 40.3, Y: 19.6}, Stride: r2.Vec{X: 2, Y: 4}}
	var shares [Cells]float32
	for cell := range Cells {
		if Share(shares[:], l.Steps(l.Spot(cell))); shares[cell] != 1 {
			t.Errorf("cell %d is labelled %v", cell, shares)
		}
	}
	if Share(shares[:], l.Steps(r2.Vec{X: 41, Y: 99})); shares[22] != 0.5 || shares[23] != 0.5 {
		t.Errorf("a tie past the last row is labelled %v", shares)
	}
}
