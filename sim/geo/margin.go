package geo

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"
)

// Margin returns the room round p, up to limit: the radius and half the height of
// the largest upright cylinder about it that holds no part of a building.
func (c *City) Margin(p r3.Vec, limit float64) float64 {
	point := newProbe(p, p, limit)
	for solid, at := c.index.next(&point, 0); solid != nil; solid, at = c.index.next(&point, at) {
		beside2 := 0.0
		if !solid.covers(level(p)) {
			beside2 = math.Inf(1)
			for _, w := range solid.walls {
				beside2 = min(beside2, w.distance2(level(p)))
			}
		}
		limit = min(limit, max(math.Sqrt(beside2), p.Z-solid.top, solid.base-p.Z))
	}
	return limit
}

// FreeShare returns the share of the line from a to b that comes before [City.Margin] falls below margin, which must be positive.
func (c *City) FreeShare(a, b r3.Vec, margin float64) float64 {
	line, share, span := newProbe(a, b, margin), 1.0, r3.Sub(b, a)
	for solid, at := c.index.next(&line, 0); solid != nil; solid, at = c.index.next(&line, at) {
		first, last := slab(a.Z, span.Z, solid.base-margin, solid.top+margin)
		if first, last = max(first, 0), min(last, share); first >= last {
			continue
		}
		from := r2.Add(level(a), r2.Scale(first, level(span)))
		if solid.covers(from) {
			share = first
			continue
		}
		for _, w := range solid.walls {
			if contact := first + w.approach(from, level(span), margin); contact < last {
				share, last = contact, contact
			}
		}
	}
	return share
}

// slab returns when a value that changes at some rate lies between low and high.
func slab(value, rate, low, high float64) (first, last float64) {
	switch {
	case rate > 0:
		return (low - value) / rate, (high - value) / rate
	case rate < 0:
		return (high - value) / rate, (low - value) / rate
	case low < value && value < high:
		return math.Inf(-1), math.Inf(1)
	}
	return math.Inf(1), math.Inf(-1)
}

// approach returns when a moving point comes within margin of a wall, or +Inf. It leaves the wall's end to the next wall.
func (s segment) approach(from, velocity r2.Vec, margin float64) float64 {
	offset, when := r2.Sub(from, s.p), math.Inf(1)
	closing, excess := -r2.Dot(offset, velocity), r2.Norm2(offset)-margin*margin
	if excess < 0 {
		return 0
	}
	if square := closing*closing - r2.Norm2(velocity)*excess; closing > 0 && square > 0 {
		when = excess / (closing + math.Sqrt(square))
	}
	span := r2.Sub(s.q, s.p)
	length2 := r2.Norm2(span)
	width := margin * math.Sqrt(length2)
	abreast, past := slab(r2.Dot(span, offset), r2.Dot(span, velocity), 0, length2)
	near, away := slab(r2.Cross(span, offset), r2.Cross(span, velocity), -width, width)
	if first := max(0, abreast, near); first < min(past, away) {
		return min(when, first)
	}
	return when
}
