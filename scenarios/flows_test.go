package scenarios_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

func (r result) ofFlow(terminal, flow int, name string) float64 {
	value, _ := r.Terminal(terminal).Flows[flow].Metrics.Get(name)
	return value
}

func randomFlows(random *sim.Stream) string {
	models := []string{
		"model: video, rate: 200Mb/s, deadline: 10ms, buffer: 1MB, jitter: 2ms", "model: video", "model: command, period: 5ms", "model: constant, rate: 300Mb/s, buffer: 1MB",
		"model: tcp, buffer: 200kB, rtt: 2ms, min_rto: 10ms", "model: tcp, congestion: reno, loss: 0.1%", "model: full-buffer, priority: 16",
	}
	var flows []string
	for i := range 2 + random.IntN(3) {
		flows = append(flows, fmt.Sprintf("{name: f%d, %s, direction: %s, start: %dms}",
			i, models[random.IntN(len(models))], []string{"uplink", "downlink"}[random.IntN(2)], 20*random.IntN(2)))
	}
	return "[" + strings.Join(flows, ", ") + "]"
}

func TestEveryBitOfAFlowIsDeliveredDroppedOrQueued(t *testing.T) {
	random := sim.NewStream(1, "flows")
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for trial := range 24 {
		source, set := "rescue", []string{"users.rescuer.count=2", "users.rescuer.traffic=" + randomFlows(random)}
		if trial%2 == 0 {
			source, set = stage, []string{"drones.scout.traffic=" + randomFlows(random), "drones.hidden.traffic=" + randomFlows(random), "stations.east.power=20dBm", "handoff.data=" + pick("forward", "lose")}
		}
		set = append(set, "duration=300ms", "frame=2ms", fmt.Sprint("seed=", trial), "radio.direction="+pick("downlink", "uplink"), "radio.rate="+pick("shannon", "harq"),
			"policies.scheduler="+pick("owned", "round-robin", "max-min", "deadline"))
		r := fly(t, source, "position", set...)
		for terminal := range 2 {
			var sums [4]float64
			for flow := range r.Terminal(terminal).Flows {
				for i, part := range [...]string{"offered", "delivered", "dropped", "queued"} {
					if bits := r.ofFlow(terminal, flow, part+"_mbit"); !math.IsNaN(bits) {
						sums[i] += bits
					}
				}
				if rest := sums[0] - sums[1] - sums[2] - sums[3]; math.Abs(rest) > 1e-9*sums[0] {
					t.Errorf("%v: flow %d of terminal %d leaves %v Mbit of %v unaccounted for", set, flow, terminal, rest, sums)
				}
			}
			for i, part := range [...]string{"offered", "delivered", "dropped", "queued"} {
				if whole, _ := r.Terminal(terminal).Metrics.Get(part + "_mbit"); math.Abs(whole-sums[i]) > 1e-9*sums[0] {
					t.Errorf("%v: terminal %d has %s %v Mbit, and its flows %v", set, terminal, part, whole, sums[i])
				}
			}
		}
		if !(r.get("delivered_mbit") > 0) {
			t.Errorf("%v delivers nothing", set)
		}
	}
}

func TestADeadlineAndACompanionLeaveAVideosBitsAlone(t *testing.T) {
	const video = "drones.scout.traffic={model: video, rate: 300Mb/s, buffer: 4MB"
	plain := fly(t, pass, "track", video+"}", "surfaces=[]", "frame=5ms")
	for _, traffic := range []string{video + ", deadline: 50ms}", strings.Replace(video, "={", "=[{", 1) + "}, {model: full-buffer}]"} {
		r := fly(t, pass, "track", traffic, "surfaces=[]", "frame=5ms")
		for _, name := range []string{"offered_mbit", "delivered_mbit", "dropped_mbit", "latency_p99_ms"} {
			if got, want := r.ofFlow(0, 0, name), plain.get(name); !(math.Abs(got-want) <= 1e-6*want) {
				t.Errorf("%s: %s is %v, and %v without", traffic, name, got, want)
			}
		}
	}
}

// A frame is late if it is made in the outage, but for its last deadline's worth.
func TestAnOutageMakesItsFramesAndCommandsLate(t *testing.T) {
	r := fly(t, pass, "oracle", with(exact, "surfaces=[]", "drones.scout.power=20dBm",
		"drones.scout.traffic=[{model: video, rate: 1Mb/s, direction: uplink, deadline: 140ms}, {model: command}, {model: tcp}]")...)
	outage := 10 * r.get("outage_fraction")
	for name, want := range map[string]float64{"late_video_fraction": (outage - 0.14) / 10, "late_command_fraction": (outage - 0.04) / 10} {
		if got := r.get(name); !(math.Abs(got-want) < 0.005) || outage < 2.4 {
			t.Errorf("%s is %v after %v s of outage, want %v", name, got, outage, want)
		}
	}
	for flow := range 3 {
		if got := r.ofFlow(0, flow, "longest_stall_ms") / 1e3; !(math.Abs(got-outage) < 0.05) {
			t.Errorf("flow %d stalls for %v s of %v", flow, got, outage)
		}
	}
	if r.get("tcp_timeouts") != 3 || !(r.get("tcp_recovery_ms") > 0) {
		t.Errorf("TCP has %v timeouts, and recovers in %v ms", r.get("tcp_timeouts"), r.get("tcp_recovery_ms"))
	}
}

// A frame of 25 Mbit takes about 3.1 ms of the link, and twice that with half of the airtime.
func TestTheDeadlineSchedulerSavesWhatRoundRobinLetsBeLate(t *testing.T) {
	const traffic = "drones.scout.traffic=[{model: video, rate: 1.5Gb/s, key_ratio: 1, deadline: 4.3ms, start: 20ms}, {model: command, size: 1B, deadline: 1us, start: 20ms}]"
	fair := fly(t, pairOf("[100, 5, 40]"), "oracle", traffic, "policies.scheduler=round-robin")
	urgent := fly(t, pairOf("[100, 5, 40]"), "oracle", traffic, "policies.scheduler=deadline")
	if fair.get("late_video_fraction") < 0.9 || urgent.get("late_video_fraction") != 0 || fair.get("late_command_fraction")+urgent.get("late_command_fraction") != 0 {
		t.Errorf("late under round-robin: %v; under deadline: %v", fair.Drones[0].Flows, urgent.Drones[0].Flows)
	}
	if got, want := urgent.get("throughput_mbps"), fair.get("throughput_mbps"); !(math.Abs(got-want) < 0.005*want) {
		t.Errorf("deadline carries %v Mb/s, and round-robin %v", got, want)
	}
}

func TestTCPFillsItsShareUnderEverySchedulerAndBehindARelay(t *testing.T) {
	for _, c := range [][]string{
		{pairOf("[100, 5, 40]"), "drones.scout", "owned"}, {pairOf("[100, 5, 40]"), "drones.scout", "round-robin"}, {pairOf("[100, 5, 40]"), "drones.scout", "deadline"},
		{"rescue", "users.rescuer", "owned"}, {"rescue", "users.rescuer", "round-robin"},
	} {
		set := []string{"duration=2s", "policies.scheduler=" + c[2]}
		full, tcp := fly(t, c[0], "position", set...), fly(t, c[0], "position", append(set, c[1]+".traffic={model: tcp, rtt: 4ms}")...)
		want, _ := full.Terminal(0).Metrics.Get("throughput_mbps")
		if got := tcp.ofFlow(0, 0, "tcp_goodput_mbps"); !(got > 0.85*want && got < want) {
			t.Errorf("%v: %v Mb/s of a full buffer's %v", c[1:], got, want)
		}
	}
}

// brokenFirstHop gives, by the radio's direction, a flight that hides the first hop of a relay from 0.5 s to 1 s.
var brokenFirstHop = map[string]string{
	"downlink": "stations: [{name: uav, position: null, mobility: {model: path, points: [[100, 0, 40], [100, 15, 40], [100, 0, 40]], speed: 20m/s}}]",
	"uplink": `
city: {buildings: [{name: fence, footprint: [[105, 45], [150, 45], [150, 50], [105, 50]], height: 80m}]}
users: [{name: walker, mobility: {model: path, points: [[100, 100, 40], [115, 100, 40], [100, 100, 40]], speed: 20m/s}}]`,
}

func flyBrokenFirstHop(t *testing.T, direction, traffic string) result {
	t.Helper()
	return fly(t, extended(t, backhauled, brokenFirstHop[direction]), "oracle",
		"duration=1.5s", "radio.direction="+direction, "users.walker.power=0dBm", "users.walker.traffic="+traffic)
}

// Commands are late for all of the outage but its last 40 ms, whatever goes the other way.
func TestNoCommandPassesABrokenHopOfARelay(t *testing.T) {
	for direction, other := range map[string]string{"downlink": "uplink", "uplink": "downlink"} {
		r := flyBrokenFirstHop(t, direction, fmt.Sprintf("[{model: command, period: 5ms, direction: %s}, {model: tcp, direction: %s}]", direction, other))
		near(t, direction+": the late commands", r.get("late_command_fraction"), (0.5-0.04)/1.5, 0.02)
	}
}

// A timeout halves Reno's window of 64 segments, which then takes 25.6 round trips to 90% of that, after at most 5 of slow start.
// The relay adds up to two frames to a round trip.
func TestTCPRecoversBehindARelayAtRenosPace(t *testing.T) {
	for direction := range brokenFirstHop {
		r := flyBrokenFirstHop(t, direction, "{model: tcp, congestion: reno, rtt: 10ms, window: 93440B}")
		if got := r.get("tcp_recovery_ms"); !(got > 25.6*10 && got < 30.6*12) || r.get("tcp_timeouts") != 1 {
			t.Errorf("%s: TCP recovers in %v ms from %v timeouts", direction, got, r.get("tcp_timeouts"))
		}
	}
}

func TestFlowsAreSetAndInheritedByName(t *testing.T) {
	base := hover + "    traffic: [{model: video, deadline: 9ms}, {name: stick, model: command}, tcp]\n"
	more := "drones: [{name: scout, traffic: [{name: stick, deadline: 7ms}, {name: tcp, remove: true}, {name: up, model: tcp, direction: uplink}]}]"
	got := load(t, extended(t, base, more), "drones.scout.traffic.video.deadline=5ms").Plan.Roster().Flows[0]
	want := []traces.Flow{
		{Name: "video", Model: "video", Direction: "downlink", Deadline: 5 * sim.Millisecond},
		{Name: "stick", Model: "command", Direction: "downlink", Deadline: 7 * sim.Millisecond}, {Name: "up", Model: "tcp", Direction: "uplink"},
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v", got)
	}
}

func TestImpossibleFlowsAreRefusedWithTheirLine(t *testing.T) {
	for traffic, want := range map[string]string{
		"[]":                                                "test.yaml:12: drones[0].traffic: the list is empty",
		"[tcp,\n      tcp]":                                 `test.yaml:13: drones[0].traffic[1].name: two flows are called "tcp"`,
		"[{name: a}]":                                       "name the traffic model",
		"{model: tcp, name: 2.5}":                           "can't name a flow",
		"{model: tcp, priority: 1}":                         "test.yaml:12: drones[0].traffic.priority: has no effect",
		"{model: tcp, deadline: 1s}":                        `unknown key "deadline"`,
		"{model: tcp, start: 1s}":                           "would never begin",
		"{model: video, jitter: 5ms}":                       "overtake",
		"{model: command, size: 2MB}":                       "doesn't fit",
		"[" + strings.Repeat("tcp, ", 17) + "]":             "past the limit of 16",
		"[{model: full-buffer, priority: 1},\n      video]": "test.yaml:13: drones[0].traffic[1].priority: it would never be served",
	} {
		if _, err := tryLoad(t, hover+"    traffic: "+traffic); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", traffic, err, want)
		}
	}
}
