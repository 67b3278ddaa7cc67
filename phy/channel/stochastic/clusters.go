package stochastic

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

const raysPerCluster = 20

// rayOffsets are the angles of a cluster's rays, in units of its RMS spread
// (TR 38.901 Table 7.5-3), in pairs of opposite sign and in the order of subClusters.
var rayOffsets = [raysPerCluster / 2]float64{0.0447, 0.1413, 0.2492, 0.3715, 2.1551, 0.5129, 0.6797, 1.5195, 0.8844, 1.1481}

// rayGroup is a range of a cluster's rays that share a delay, given in units of c_DS.
type rayGroup struct {
	first, end int
	delay      float64
}

var (
	wholeCluster = []rayGroup{{0, raysPerCluster, 0}}
	subClusters  = []rayGroup{{0, 10, 0}, {10, 16, 1.28}, {16, raysPerCluster, 2.56}} // Table 7.5-5
)

// cluster is a bundle of rays.
type cluster struct {
	delay    float64  // seconds after the first
	power    float64  // share of the link's
	offset   perAngle // radians from the straight line between the ends
	subDelay float64  // c_DS in seconds, if it splits into sub-clusters
}

func sortByDelay(clusters []cluster) {
	slices.SortStableFunc(clusters, func(a, b cluster) int { return cmp.Compare(a.delay, b.delay) })
}

// clusterShape holds the offsets of a cluster's rays from its centre, for each angle.
type clusterShape [4][raysPerCluster]complex128

// spread sets the RMS spread of one angle, in radians.
func (s *clusterShape) spread(angle int, rms float64) {
	for i, offset := range rayOffsets {
		p := phasor(rms * offset)
		s[angle][2*i], s[angle][2*i+1] = p, complex(real(p), -imag(p))
	}
}

// appendCluster appends a cluster's rays, with their angles paired at random
// and a random phase each (TR 38.901 section 7.5, steps 8 to 11). Between
// vertically polarised antennas only the θθ term of the polarisation matrix
// acts, so the cross-polar ratio and the three other phases drop out.
func appendCluster(dst []ray, c *cluster, shape *clusterShape, random *sim.Stream) []ray {
	var centre [4]complex128
	for angle, offset := range c.offset {
		centre[angle] = phasor(offset)
	}
	groups, amplitude := wholeCluster, math.Sqrt(c.power/raysPerCluster)
	if c.subDelay > 0 {
		groups = subClusters
	}
	dst = slices.Grow(dst, raysPerCluster)[:len(dst)+raysPerCluster]
	rays := (*[raysPerCluster]ray)(dst[len(dst)-raysPerCluster:])
	for _, group := range groups {
		var order [3][raysPerCluster]uint8
		for i := range order {
			permute(order[i][group.first:group.end], uint8(group.first), random)
		}
		excess := units.SpeedOfLight * (c.delay + group.delay*c.subDelay)
		for m := group.first; m < group.end; m++ {
			r := &rays[m]
			r.amplitude, r.cycles, r.excess = amplitude, random.Float64(), excess
			r.departure.azimuth = centre[departureAzimuth] * shape[departureAzimuth][order[0][m]]
			r.departure.zenith = centre[departureZenith] * shape[departureZenith][order[1][m]]
			r.arrival.azimuth = centre[arrivalAzimuth] * shape[arrivalAzimuth][m]
			r.arrival.zenith = centre[arrivalZenith] * shape[arrivalZenith][order[2][m]]
		}
	}
	return dst
}

// permute fills dst, of at most 20 entries, with first, first+1, … in random
// order. One random word serves ten places, which biases it by under 1e-7.
func permute(dst []uint8, first uint8, random *sim.Stream) {
	var word, j uint64
	for i := range dst {
		if i%10 == 0 {
			word = random.Uint64()
		}
		j, word = bits.Mul64(word, uint64(i+1))
		dst[i] = dst[j]
		dst[j] = first + uint8(i)
	}
}
