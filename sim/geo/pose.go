package geo

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim/units"
)

// Point is a position as files give it: [x, y, z] in metres.
type Point [3]float64

// Vec returns p as a vector.
func (p Point) Vec() r3.Vec { return r3.Vec{X: p[0], Y: p[1], Z: p[2]} }

// Length returns |v|. Unlike r3.Norm it doesn't guard against overflow, which makes it several times as fast.
func Length(v r3.Vec) float64 { return math.Sqrt(r3.Norm2(v)) }

// Bearing returns the unit vector from one point to another, and their
// distance. Between equal points it returns +x and 0.
func Bearing(from, to r3.Vec) (direction r3.Vec, distance float64) {
	offset := r3.Sub(to, from)
	distance = Length(offset)
	if distance == 0 {
		return r3.Vec{X: 1}, 0
	}
	return r3.Scale(1/distance, offset), distance
}

// Frame is the attitude of a panel, as three orthogonal unit vectors.
type Frame struct {
	Normal r3.Vec // the way it faces
	Across r3.Vec // along a row of elements; level, and to the left, unless the panel is rolled
	Up     r3.Vec // along a column of elements
}

// Facing returns the unrolled frame whose normal has that azimuth and elevation.
func Facing(azimuth, elevation units.Angle) Frame {
	sinAz, cosAz := math.Sincos(float64(azimuth))
	sinEl, cosEl := math.Sincos(float64(elevation))
	return Frame{
		Normal: r3.Vec{X: cosEl * cosAz, Y: cosEl * sinAz, Z: sinEl},
		Across: r3.Vec{X: -sinAz, Y: cosAz},
		Up:     r3.Vec{X: -sinEl * cosAz, Y: -sinEl * sinAz, Z: cosEl},
	}
}

// Toward returns the unrolled frame whose normal is the unit vector
// direction. Straight up or down it takes the azimuth as 0.
func Toward(direction r3.Vec) (f Frame) {
	f.Aim(direction)
	return f
}

// Aim is [Toward] in place. Copying a frame that has just been written stalls the processor.
func (f *Frame) Aim(direction r3.Vec) {
	across := r3.Vec{Y: 1}
	if level := math.Sqrt(direction.X*direction.X + direction.Y*direction.Y); level > 1e-12 {
		across = r3.Vec{X: -direction.Y / level, Y: direction.X / level}
	}
	f.Normal, f.Across, f.Up = direction, across, r3.Cross(direction, across)
}

// Cosines returns a unit vector's components along Across, Up and Normal. It lies behind the panel if w ≤ 0.
func (f *Frame) Cosines(direction r3.Vec) (u, v, w float64) {
	return r3.Dot(direction, f.Across), r3.Dot(direction, f.Up), r3.Dot(direction, f.Normal)
}

// Direction returns the unit vector in front of the panel with the cosines u and v.
func (f *Frame) Direction(u, v float64) r3.Vec {
	w := math.Sqrt(max(0, 1-u*u-v*v))
	return r3.Add(r3.Add(r3.Scale(u, f.Across), r3.Scale(v, f.Up)), r3.Scale(w, f.Normal))
}

// Turned returns f rotated about the vector turn by 2·atan(|turn|/2), which is
// |turn| radians to within 0.3% up to 10°. This Cayley form needs no sine.
func (f *Frame) Turned(turn r3.Vec) Frame {
	turned := *f
	turned.Turn(turn)
	return turned
}

// Turn is [Frame.Turned] in place.
func (f *Frame) Turn(turn r3.Vec) {
	scale := 1 / (1 + r3.Norm2(turn)/4)
	for _, axis := range [...]*r3.Vec{&f.Normal, &f.Across, &f.Up} {
		moved := r3.Cross(turn, *axis)
		*axis = r3.Add(*axis, r3.Scale(scale, r3.Add(moved, r3.Scale(0.5, r3.Cross(turn, moved)))))
	}
}

// Pose is where a panel stands and how it is turned.
type Pose struct {
	Position r3.Vec
	Frame
}
