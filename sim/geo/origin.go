package geo

import "math"

// Origin is the place on Earth where x and y are 0, in degrees of WGS 84.
type Origin struct {
	Lat float64 `json:"lat" yaml:"lat" required:"true" min:"-90" max:"90" doc:"Latitude in degrees, north positive."`
	Lon float64 `json:"lon" yaml:"lon" required:"true" min:"-180" max:"180" doc:"Longitude in degrees, east positive."`
}

// The WGS 84 ellipsoid.
const (
	equatorialRadius = 6378137.0
	flattening       = 1 / 298.257223563
	eccentricity2    = flattening * (2 - flattening)
)

// Local returns how many metres east and north of o a place lies, on the plane
// that touches the WGS 84 ellipsoid at o. Distances from o come out short by
// 4 mm at 10 km and by 4 m at 100 km.
func (o Origin) Local(lat, lon float64) (x, y float64) {
	const radians = math.Pi / 180
	sinHome, cosHome := math.Sincos(o.Lat * radians)
	sinLat, cosLat := math.Sincos(lat * radians)
	sinLon, cosLon := math.Sincos((lon - o.Lon) * radians)
	home, there := primeVertical(sinHome), primeVertical(sinLat)
	outward := there*cosLat*cosLon - home*cosHome
	polar := (1 - eccentricity2) * (there*sinLat - home*sinHome)
	return there * cosLat * sinLon, cosHome*polar - sinHome*outward
}

// LatLon undoes [Origin.Local].
func (o Origin) LatLon(x, y float64) (lat, lon float64) {
	const radians, polarShare = math.Pi / 180, 1 - eccentricity2
	sinHome, cosHome := math.Sincos(o.Lat * radians)
	home := primeVertical(sinHome)
	outward, polar := home*cosHome-y*sinHome, polarShare*home*sinHome+y*cosHome
	// The place is where the plane's normal through that point meets the ellipsoid.
	a, b := cosHome*cosHome+sinHome*sinHome/polarShare, outward*cosHome+polar*sinHome/polarShare
	c := outward*outward + x*x + polar*polar/polarShare - equatorialRadius*equatorialRadius
	drop := c / (b + math.Sqrt(max(0, b*b-a*c)))
	outward, polar = outward-drop*cosHome, polar-drop*sinHome
	return math.Atan2(polar, polarShare*math.Hypot(outward, x)) / radians, math.Remainder(o.Lon+math.Atan2(x, outward)/radians, 360)
}

// primeVertical returns the ellipsoid's east-west radius of curvature.
func primeVertical(sinLat float64) float64 {
	return equatorialRadius / math.Sqrt(1-eccentricity2*sinLat*sinLat)
}
