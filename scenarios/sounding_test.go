package scenarios_test

import "testing"

// sounded is a drone in sight of 4 sub-surfaces of 64 elements, which take 1 ms for each pattern.
const sounded = `
duration: 1s
radio: {rate: {model: shannon, gap: 0dB}}
stations:
  - {name: bs, position: [0, 0, 40], array: {columns: 16, rows: 16}, power: 30dBm, front_end: ris-hybrid, switch_time: 1ms}
drones:
  - {name: scout, mobility: {model: fixed, position: [30, 7, 44]}, wobble: {attitude: 0deg, position: 0m}}
control: {precoder_period: 100ms}
`

func TestASoundingPaysForItsShareOfThePatterns(t *testing.T) {
	full, quarter := fly(t, sounded, "oracle"), fly(t, sounded, "oracle", "stations.bs.sounding.share=25%")
	near(t, "airtime saved", full.get("overhead_fraction")-quarter.get("overhead_fraction"), (64-16)*1.001e-3/0.1, 0.01)
	atLeast(t, "throughput gained", quarter.get("throughput_mbps")/full.get("throughput_mbps"), 2)
}

func TestTheEstimatorsOperationsDelayThePattern(t *testing.T) {
	operations := func(estimator string) float64 { // at 1 GFLOP/s, a microsecond is a thousand
		return 1e3 * fly(t, sounded, "oracle", "duration=200ms", "policies.precoder=matched", "control.speed=1GFLOP/s", "stations.bs.sounding.estimator="+estimator).get("precoder_latency_us")
	}
	// A path is fitted three times, each with two transforms of 16 + 64 FFTs of 64 points.
	const onePath = 3 * 2 * 80 * 5 * 64 * 6
	atLeast(t, "the operations of sparse", operations("sparse")-operations("least-squares"), onePath)
}

// With every pattern, least squares is the sounding of a station without the key, so their noise must cost the same.
func TestFewPilotsHaveTheNoiseOfAFullSounding(t *testing.T) {
	noisy := []string{"duration=200ms", "stations.bs={switch_time: 0s, power: 9dBm}", "control={pilot: 1ns, precoder_period: 1ms, latency: 0s}", "link_failure={q_out: -100dB, q_in: -100dB}"}
	carried := func(more ...string) float64 {
		return fly(t, sounded, "oracle", with(noisy, more...)...).get("throughput_mbps")
	}
	plain := carried()
	atMost(t, "what noise leaves", plain/carried("control.pilot=100ns"), 0.8)
	near(t, "least squares over a full sounding", carried("stations.bs.sounding={share: 100%, estimator: least-squares}")/plain, 1, 0.03)
	atLeast(t, "sparse over a full sounding", carried("stations.bs.sounding.share=100%")/plain, 1.1)
}
