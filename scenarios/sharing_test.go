package scenarios_test

import "testing"

// behind is drones that hover in a wall's shadow, with a surface that serves them well.
const behind = `
duration: 2s
radio: {diffraction: false}
city: {buildings: [{name: wall, footprint: [[20, -5], [25, -5], [25, 5], [20, 5]], height: 70m}]}
stations: [{name: bs, position: [0, 0, 10]}]
surfaces: [{name: ris, position: [22, 20, 10], facing: {azimuth: 270deg}, wobble: {attitude: 0deg, position: 0m}, bits: 0}]
drones:
  - name: scout
    count: 4
    mobility: {model: fixed, position: [45, 0, 10]}
    navigation: {level_error: 0m, height_error: 0m}
    wobble: {attitude: 0deg, position: 0m}
`

func TestEveryLenderSplitsASurfaceEvenlyAmongEquals(t *testing.T) {
	want := fly(t, behind, "oracle", "drones.scout.count=1").get("throughput_mbps") / 4 * 20 / 21
	for _, scheduler := range []string{"round-robin", "proportional-fair"} {
		for _, frame := range []string{"1ms", "500us"} {
			r := fly(t, behind, "oracle", "stations.bs.scheduler="+scheduler, "frame="+frame)
			near(t, scheduler+" at "+frame, r.get("worst_throughput_mbps"), want, 0.01*want)
		}
	}
}

// Pictures of 0.75 Mbit rarely meet, so each has all of 8 Gb/s: its median bit waits 47 µs.
func TestLentAirtimeFollowsBurstsWhateverTheFrame(t *testing.T) {
	for _, frame := range []string{"100us", "1ms", "1s"} {
		r := fly(t, hover, "oracle", "drones.scout.count=2", "drones.scout.traffic={model: video, key_ratio: 1}", "stations.bs.scheduler=round-robin", "frame="+frame)
		near(t, "the median latency at "+frame, r.get("latency_p50_ms"), 0.047+0.0015, 0.004)
	}
	late := fly(t, hover, "track", "stations.bs.scheduler=round-robin", "frame=1s")
	near(t, "the throughput of a link that comes up within a frame", late.get("throughput_mbps"), 8000, 80)
}

func TestTheOracleIsTheCeilingOnAnySurface(t *testing.T) {
	edge := []string{"radio.diffraction=true", "city.buildings.wall.footprint=[[20, -5], [25, -5], [25, 0.3], [20, 0.3]]"}
	for _, surface := range []string{"{dwell: 1}", "{switch_time: 160ms}", "{dwell: 1, switch_time: 10ms}"} {
		set := with(edge, "surfaces.ris="+surface)
		ceiling := fly(t, behind, "oracle", set...).get("throughput_mbps")
		for _, link := range []string{"track", "position", "gru"} {
			if got := fly(t, behind, link, set...).get("throughput_mbps"); got > ceiling {
				t.Errorf("on %s, %s gets %v Mb/s and the oracle %v", surface, link, got, ceiling)
			}
		}
	}
}

// With a dwell of 1, turns cost each user half. That is no gain for a second drone, but it is for three more.
func TestTheOracleSharesASurfaceOnlyWhereAllTogetherGain(t *testing.T) {
	set := []string{"radio.diffraction=true", "city.buildings.wall.footprint=[[20, -5], [25, -5], [25, 0.3], [20, 0.3]]", "surfaces.ris={dwell: 1, switch_time: 2ms}"}
	alone := fly(t, behind, "oracle", with(set, "drones.scout.count=1")...).get("throughput_mbps")
	near(t, "the first of two drones", fly(t, behind, "oracle", with(set, "drones.scout.count=2")...).ofDrone(0, "throughput_mbps"), alone/2, 0.01*alone/2)
	near(t, "the worst of four", fly(t, behind, "oracle", set...).get("worst_throughput_mbps"), alone/4/2, 0.02*alone/8)
}

func TestAWeakStreamTakesNoPowerFromThoseBesideIt(t *testing.T) {
	set := []string{"stations.bs.rf_chains=2", "drones.scout.count=1"}
	const pair = behind + "  - {name: clear, mobility: {model: fixed, position: [40, -30, 10]}}\n"
	strong := fly(t, pair, "oracle", set...).ofDrone(1, "snr_db")
	near(t, "the SNR beside a stream that is 20 dB weaker", fly(t, pair, "oracle", with(set, "surfaces.ris.loss=21dB")...).ofDrone(1, "snr_db"), strong, 0.01)
}

// Each station shines down the other's line, so both SINRs are 1 while both send.
func TestCellsThatJamEachOtherDeliverNothing(t *testing.T) {
	abreast := []string{"stations=[{name: bs, position: [0, 0, 40]}, {name: beside, position: [0, 0.1, 40]}]", "drones.scout.count=2", "duration=500ms"}
	r := ownCell.fly(t, hover, with(abreast, "link_failure={q_out: 3dB, q_in: 5dB}")...)
	near(t, "the outage", r.get("outage_fraction"), 1, 0.01)
}

func TestOutagePerHandoffLeavesOutFirstAccess(t *testing.T) {
	r := fly(t, pass, "track", "radio.diffraction=true", "handoff.within_station=20ms")
	near(t, "the handoffs", r.get("handoffs"), 2, 0)
	near(t, "the outage of each", r.get("handoff_outage_ms"), 20, 1)
	near(t, "all of it", r.get("handoff_outage_fraction"), 0.040/10, 0.0003)
	near(t, "first access", r.get("outage_access_fraction"), 0.020/10, 0.0003)
}
