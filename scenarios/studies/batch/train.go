package batch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Trainer fits a model to a scenario, under seeds that no run can have. Its policy takes the file as the option model.
type Trainer func(context.Context, *scenarios.Scenario, learning.Settings) (*modelfile.Model, error)

// lesson is a model that a combination needs.
type lesson struct {
	Slot   string `json:"slot"`
	Policy string `json:"policy"`
	Model  string `json:"model"` // a hash of all that decides it
}

// lessonsOf leaves the policy's own options out of a model's hash, as training doesn't see them.
func (b *Batch) lessonsOf(s *study, scenario *scenarios.Scenario, identity *scenarios.Identity) (lessons []lesson) {
	if s.Train == nil {
		return nil
	}
	for i, slot := range scenarios.Slots {
		policy, used := scenario.Complete(scenarios.Arm{}).Policy(slot)
		if twin, mayBeTwin := policy.Config.(interface{ Learns() bool }); !used || mayBeTwin && !twin.Learns() {
			continue
		}
		if b.request.Trainers[policy.Name] == nil || !reflect.Indirect(reflect.ValueOf(policy.Config)).FieldByName("Model").IsZero() {
			continue
		}
		others := identity.Policies
		clear(others[i][:])
		sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %x %x %s%s", b.build, policy.Name, identity.World, others, options.Encode(s.Train), options.Encode(scenario.Learning)))
		lessons = append(lessons, lesson{slot.Name, policy.Name, fmt.Sprintf("%s-%x", policy.Name, sum[:16])})
	}
	return lessons
}

func (f folder) modelPath(model string) string { return f.path(modelsFolder, model+".safetensors") }

func (f folder) modelDigestPath(model string) string { return f.path(modelsFolder, model+".json") }

func (f folder) holdsModel(model string) bool {
	digest := load[string](f.modelDigestPath(model))
	return digest != nil && *digest == digestOfFile(f.modelPath(model))
}

// course is a model with a run that needs it.
type course struct {
	lesson
	job
}

// courses lists, each once, the models that the pending runs need and the folder lacks.
func (b *Batch) courses() (courses []course) {
	seen := map[string]bool{}
	for _, j := range b.pending {
		for _, l := range j.planned().Lessons {
			if !seen[l.Model] && (b.folder == "" || !b.folder.holdsModel(l.Model)) {
				courses = append(courses, course{l, j})
			}
			seen[l.Model] = true
		}
	}
	return courses
}

// Untrained returns how many models are yet to be trained.
func (b *Batch) Untrained() int { return len(b.courses()) }

// Train claims the folder and trains those models, without flying any run.
func (b *Batch) Train(ctx context.Context) error {
	failures, err := b.train(ctx)
	faults := faultList{}
	for _, model := range slices.Sorted(maps.Keys(failures)) {
		faults.add(failures[model])
	}
	return cmp.Or(err, faults.err())
}

// train returns why each model that is still lacking couldn't be made.
func (b *Batch) train(ctx context.Context) (failures map[string]error, err error) {
	if err := b.Claim(); err != nil {
		return nil, err
	}
	courses := b.courses()
	step, end := b.request.Watcher.Stage("training", len(courses))
	defer end()
	failures = map[string]error{}
	for _, c := range courses {
		if !b.folder.holdsModel(c.Model) { // another batch may have made it meanwhile
			failure, err := b.teach(ctx, c)
			if err != nil {
				return nil, err
			} else if failure != nil {
				failures[c.Model] = fmt.Errorf("training %s: %w", c.Policy, failure)
			}
		}
		step()
	}
	return failures, nil
}

// teach tells a training that failed from an error that ends the batch.
func (b *Batch) teach(ctx context.Context, c course) (failure, err error) {
	scenario, err := c.study.Scenario(int(c.combination), "seed=1")
	if err != nil {
		return nil, err
	}
	settings := learning.Settings{Seed: 1, Workers: b.request.Workers, Progress: func(float64, string) {}}
	if epochs := c.study.Train.Epochs; epochs != nil {
		settings.Epochs = *epochs
	}
	content, failure := fit(ctx, b.request.Trainers[c.Policy], scenario, settings)
	if err := cmp.Or(ctx.Err(), c.study.Unchanged(scenario)); err != nil || failure != nil {
		return failure, err
	}
	if err := writeBytes(b.folder.modelPath(c.Model), content); err != nil {
		return nil, err
	}
	return nil, save(b.folder.modelDigestPath(c.Model), new(fmt.Sprintf("%x", sha256.Sum256(content))))
}

func fit(ctx context.Context, trainer Trainer, scenario *scenarios.Scenario, settings learning.Settings) (content []byte, err error) {
	defer recoverTo(&err)
	model, err := trainer(ctx, scenario, settings)
	if err != nil {
		return nil, err
	}
	return model.Encode()
}
