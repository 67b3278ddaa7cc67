package external

import (
	"errors"
	"fmt"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/agent"
)

// actor is a program that has welcomed skybeam as the agent of a task.
type actor struct {
	peer    Peer
	source  *source
	binary  bool
	motions motions
	out     outbox
	action  []float64
}

func newActor(peer Peer, from *source, answer *welcome) agent.Actor {
	return (&actor{peer: peer, source: from, binary: answer.Binary, motions: motionsOf(from.site)}).act
}

type agentStep struct {
	Observation numbers[float64] `json:"observation"`
	Moved       []move           `json:"moved,omitempty"`
}

type agentAnswer struct {
	Action numbers[float64] `json:"action"`
	question
}

func (a *agentAnswer) answered() bool { return a.Action.given() }

func (a *actor) act(observation, action []float32) error {
	message := agentStep{pack(&a.out, a.binary, float32Type, len(observation), func(i int) float64 { return float64(observation[i]) }), a.motions.follow(a.source.site)}
	if err := post(a.peer, &a.out, message); err != nil {
		return err
	}
	answer, err := await[agentAnswer](a.peer, a.source)
	if err != nil {
		return err
	}
	if a.action, err = answer.Action.appendTo(a.action[:0], answer.attached); err != nil {
		return err
	}
	if len(a.action) != len(action) {
		return fmt.Errorf("gave an action of %d numbers; give %d, as in its environment", len(a.action), len(action))
	}
	for i, value := range a.action {
		action[i] = float32(value)
	}
	return nil
}

// agentTrajectory is the trajectory task, with a program as its agent.
type agentTrajectory struct {
	*process
	task *agent.Trajectory
}

func newAgentTrajectory(t *trajectory, answer *welcome) (policies.Trajectory, error) {
	if answer.Agent.Schedules() {
		return nil, errors.New("controls airtime or power, which a trajectory policy can't; take such an agent's metrics from its environment")
	}
	task, err := agent.NewTrajectory(t.site, answer.Agent, newActor(t, &t.source, answer))
	return &agentTrajectory{t.process, task}, err
}

func (t *agentTrajectory) Steer(seen *policies.Situation, manoeuvres []policies.Manoeuvre) (spent policies.Cost, err error) {
	err = t.within(t.answer, func() (err error) {
		spent, err = t.task.Steer(seen, manoeuvres)
		return err
	})
	return spent, err
}
