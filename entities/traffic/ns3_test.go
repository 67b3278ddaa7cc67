package traffic

import (
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/sim"
)

// The bottleneck carries 200 Mb/s, and its buffer holds the wired path's 10 ms of that.
const (
	peerRate    = 200e6
	peerBuffer  = 167
	peerOutage  = 1500 * ms
	peerHorizon = 4 * sim.Second
	peerBin     = 10 * ms
)

func buildNS3(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "tcp")
	arguments := []string{"-O2", "-std=c++17", "../../internal/bench/testdata/tcp.cc", "-o", program}
	for part := range strings.FieldsSeq("core network internet point-to-point applications traffic-control") {
		arguments = append(arguments, "-lns3-"+part)
	}
	if output, err := exec.CommandContext(b.Context(), "g++", arguments...).CombinedOutput(); err != nil {
		b.Skipf("it needs g++, libns3-dev and libgsl-dev: %v\n%s", err, output)
	}
	return program
}

// afterOutage returns the goodput in Mb/s from the outage's start on, and the milliseconds from its end
// until 50 ms first bring 90% of what the link can, and no more than it can (as data does that was held up behind a hole).
func afterOutage(bits []float64, outage sim.Time) (goodput, recovery float64) {
	for _, bin := range bits[peerOutage/peerBin:] {
		goodput += bin / 1e6 / (peerHorizon - peerOutage).Seconds()
	}
	full, run := peerRate*peerBin.Seconds()*payloadBits/packetBits, 0
	for i := int((peerOutage + outage) / peerBin); i < len(bits); i++ {
		if run++; !near(bits[i], full, 0.1) {
			run = 0
		}
		if run == 5 {
			return goodput, 1e3 * max(0, sim.Time(i-4)*peerBin-peerOutage-outage).Seconds()
		}
	}
	return goodput, math.Inf(1)
}

func theirBits(b *testing.B, program, congestion string, outage sim.Time, data string) (bits []float64) {
	arguments := strings.Fields(fmt.Sprintln(congestion, peerRate, peerBuffer, peerHorizon.Seconds(), peerOutage.Seconds(), outage.Seconds(), data))
	output, err := exec.CommandContext(b.Context(), program, arguments...).Output()
	if err != nil {
		b.Fatal(err)
	}
	for line := range strings.FieldsSeq(string(output)) {
		bytes, err := strconv.ParseFloat(line, 64)
		if err != nil {
			b.Fatal(err)
		}
		bits = append(bits, 8*bytes)
	}
	return bits
}

// ourBits also returns the flow's own measure of its recovery, in milliseconds.
func ourBits(b *testing.B, congestion string, outage sim.Time, data string) (bits []float64, recovery float64) {
	link := newBench(b, fmt.Sprintf("tcp:congestion=%s,buffer=%dB", congestion, 1500*peerBuffer))
	link.Follow(Path{ReverseCost: 1e-9}) // ns-3's link is full duplex
	link.serve(15*ms, 0)                 // and its first segments reach the queue after a handshake
	for bits = make([]float64, peerHorizon/peerBin); link.now < peerHorizon; {
		rate, bin := peerRate, link.now/peerBin
		if link.now >= peerOutage && link.now < peerOutage+outage {
			rate = 0
		} else if link.now == peerOutage+outage && data == "lose" {
			link.Discard(&link.total)
		}
		taken := link.measure(ms, rate)
		bits[bin], recovery = bits[bin]+taken.Goodput, recovery+1e3*taken.Recovering
	}
	return bits, recovery
}

// BenchmarkBesideNS3 sends one download through an outage here and in ns-3, and fails if they disagree.
func BenchmarkBesideNS3(b *testing.B) {
	program := buildNS3(b)
	for _, congestion := range []string{"reno", "cubic"} {
		for _, data := range []string{"keep", "lose"} {
			for _, outage := range []sim.Time{2 * ms, 50 * ms, 300 * ms} {
				b.Run(fmt.Sprintf("%s/%s/%v", congestion, data, outage), func(b *testing.B) {
					theirGoodput, theirRecovery := afterOutage(theirBits(b, program, congestion, outage, data), outage)
					var bits []float64
					var ownMeasure float64
					for b.Loop() {
						bits, ownMeasure = ourBits(b, congestion, outage, data)
					}
					goodput, recovery := afterOutage(bits, outage)
					for unit, figure := range map[string]float64{
						"Mb/s": goodput, "Mb/s-ns3": theirGoodput, "ms": recovery, "ms-ns3": theirRecovery, "tcp_recovery_ms": ownMeasure,
					} {
						b.ReportMetric(figure, unit)
					}
					// ns-3 3.37 lacks RACK, so it waits for its timer where a whole window is lost before that has expired.
					if sameTCP := data == "keep" || outage != 50*ms; sameTCP && !near(goodput, theirGoodput, 0.1) {
						b.Errorf("%.1f Mb/s, and ns-3 has %.1f", goodput, theirGoodput)
					}
					if data == "keep" && math.Abs(recovery-theirRecovery) > 30 { // three round trips
						b.Errorf("it recovers in %.0f ms, and ns-3 in %.0f", recovery, theirRecovery)
					}
				})
			}
		}
	}
}
