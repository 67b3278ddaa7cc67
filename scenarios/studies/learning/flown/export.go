package flown

import (
	"cmp"
	"context"
	"slices"

	"github.com/skybeam-sim/skybeam/internal/npy"
	"github.com/skybeam-sim/skybeam/policies/gru"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/sim"
)

// exportSteps is how many are flown unless the worlds are given, for a file of some 100 MB.
const exportSteps = 256_000

// The worlds that an export may have. The least leave one for the test, and the most take some 3 GB of memory.
const (
	FewestExported = testEvery
	MostExported   = 1000
)

// Export flies the embedded model, with some of its handoffs made early or late, through worlds of the scenario, or for nil
// through generated ones, and writes its steps and their labels as an .npz
// archive. It returns the number of steps. For 0 worlds it flies enough to train a model on.
// The seeds are none of the scenario's own.
//
// With S sequences of T steps, the arrays are
//
//	inputs    S×T×Inputs  not scaled
//	serve     S×T×25      each offset's share of the label of logits 0 to 24
//	probe     S×T×25      the same for logits 25 to 49
//	handoff   S×T×2       the targets of logits 50 and 51
//	weights   S×T×4       of those four losses; 0 where there is no label, as in padding
//	flight    S           one number for each drone of each world
//	test      S           1 for the sequences of every fourth world
//	metadata              JSON text of the metadata that a model's file must have
func Export(ctx context.Context, scenario *scenarios.Scenario, path string, worlds, workers int) (samples int, err error) {
	c, err := courseFor(scenario)
	if err != nil {
		return 0, err
	}
	return c.export(ctx, path, cmp.Or(worlds, max(FewestExported, c.flown*exportSteps/roundSteps)), workers)
}

const testEvery = 4

func (c *course) export(ctx context.Context, path string, worlds, workers int) (samples int, err error) {
	pilot, err := gru.Embedded()
	if err != nil {
		return 0, err
	}
	flights, err := c.collect(ctx, erringPilot, drawSeeds(sim.NewStream(0, "export"), worlds), workers)
	if err != nil {
		return 0, err
	}
	set := newDataset(len(slices.Concat(flights...)))
	for world, sequences := range flights {
		for _, s := range sequences {
			set.add(s, world)
			samples += s.steps
		}
	}
	pupil := gru.Model{Network: pilot.Network, Scaling: pilot.Scaling, Codebook: c.first.Codebook, TrainedOn: "an export of " + c.subject}
	file, err := pupil.File()
	if err != nil {
		return 0, err
	}
	metadata, err := learning.Metadata(file)
	if err != nil {
		return 0, err
	}
	return samples, npy.WriteArchive(path, set.arrays(metadata))
}

// erringPilot returns the embedded model with its thresholds for handoffs shifted, differently for each world.
// An export has no later round in which a model meets its own mistakes. If every handoff in it were prepared
// in time, a network would learn to prepare one only once the rival's beam had been found, which is never.
func erringPilot(seed uint64) (*gru.Model, error) {
	random := sim.NewStream(seed, "erring pilot")
	file, err := embeddedFile()
	if err != nil {
		return nil, err
	}
	outputs := file.Tensors["fc.bias"]
	outputs.Data = slices.Clone(outputs.Data)
	outputs.Data[gru.PrepareLogit] += float32(3 - 11*random.Float64())
	outputs.Data[gru.SwitchLogit] += float32(1 - 4*random.Float64())
	file.Tensors["fc.bias"] = outputs
	return gru.Load(file)
}

type dataset struct {
	inputs, handoff, weights []float32
	shares                   [2][]float32
	flight, test             []int32
}

func newDataset(sequences int) *dataset {
	room := func(width int) []float32 { return make([]float32, 0, sequences*sequenceSteps*width) }
	return &dataset{inputs: room(gru.Inputs), handoff: room(2), weights: room(heads), shares: [2][]float32{room(gru.Cells), room(gru.Cells)}}
}

func (d *dataset) add(s *sequence, world int) {
	d.inputs = append(d.inputs, s.inputs[:]...)
	for i := range s.labels {
		l := &s.labels[i]
		d.handoff, d.weights = append(d.handoff, l.handoff[:]...), append(d.weights, l.weights[:]...)
		for head := range d.shares {
			var shares [gru.Cells]float32
			gru.Share(shares[:], l.offsets[head])
			d.shares[head] = append(d.shares[head], shares[:]...)
		}
	}
	d.flight, d.test = append(d.flight, int32(world*mostDrones+s.drone)), append(d.test, int32(world%testEvery/(testEvery-1)))
}

func (d *dataset) arrays(metadata npy.Encoder) map[string]npy.Encoder {
	count := len(d.flight)
	bySteps := func(data []float32, width int) npy.Encoder {
		return npy.Array[float32]{Shape: []int{count, sequenceSteps, width}, Data: data}
	}
	return map[string]npy.Encoder{
		"inputs": bySteps(d.inputs, gru.Inputs), "serve": bySteps(d.shares[serveHead], gru.Cells), "probe": bySteps(d.shares[probeHead], gru.Cells),
		"handoff": bySteps(d.handoff, 2), "weights": bySteps(d.weights, heads), "metadata": metadata,
		"flight": npy.Array[int32]{Shape: []int{count}, Data: d.flight}, "test": npy.Array[int32]{Shape: []int{count}, Data: d.test},
	}
}
