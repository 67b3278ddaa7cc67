package antenna

import "math"

// Workspace holds what array factors need to know of the band, and their
// scratch memory. Only one goroutine may use it at a time.
type Workspace struct {
	nearField bool
	squint    float64 // the band's edge over the carrier, less 1; 0 without squint
	swing     float64 // 2π times that
	bins      phaseBins
	columns   columnSums
}

// NewWorkspace returns a workspace for a band whose edges lie at 1 ± squint times
// the carrier; 0 leaves beam squint out. Without nearField all waves are plane.
func NewWorkspace(squint float64, nearField bool) Workspace {
	return Workspace{nearField: nearField, squint: squint, swing: 2 * math.Pi * squint}
}
