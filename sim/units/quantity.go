package units

// Quantity is any of this package's types.
type Quantity interface {
	dimension() *Dimension
}

// DimensionOf returns the dimension of q's type.
func DimensionOf(q Quantity) *Dimension { return q.dimension() }

// Parse reads a number and its unit. The error says how to write it instead.
func Parse[Q interface {
	~float64
	Quantity
}](text string) (Q, error) {
	value, err := Q(0).dimension().Parse(text)
	return Q(value), err
}

func (Hertz) dimension() *Dimension        { return frequency }
func (Metres) dimension() *Dimension       { return length }
func (Speed) dimension() *Dimension        { return speed }
func (Angle) dimension() *Dimension        { return angle }
func (DB) dimension() *Dimension           { return ratio }
func (Watts) dimension() *Dimension        { return power }
func (BitRate) dimension() *Dimension      { return bitRate }
func (Bits) dimension() *Dimension         { return data }
func (Kelvin) dimension() *Dimension       { return temperature }
func (Hectopascals) dimension() *Dimension { return pressure }
func (Density) dimension() *Dimension      { return density }
func (RainRate) dimension() *Dimension     { return rainRate }
func (Fraction) dimension() *Dimension     { return share }
func (Flops) dimension() *Dimension        { return computing }
func (Kilograms) dimension() *Dimension    { return mass }
func (Joules) dimension() *Dimension       { return energy }
func (Acceleration) dimension() *Dimension { return acceleration }
func (Jerk) dimension() *Dimension         { return jerk }
func (AngularRate) dimension() *Dimension  { return angularRate }

func (f Hertz) String() string        { return frequency.Format(float64(f)) }
func (m Metres) String() string       { return length.Format(float64(m)) }
func (s Speed) String() string        { return speed.Format(float64(s)) }
func (a Angle) String() string        { return angle.Format(float64(a)) }
func (d DB) String() string           { return ratio.Format(float64(d)) }
func (w Watts) String() string        { return power.Format(float64(w)) }
func (r BitRate) String() string      { return bitRate.Format(float64(r)) }
func (b Bits) String() string         { return data.Format(float64(b)) }
func (k Kelvin) String() string       { return temperature.Format(float64(k)) }
func (p Hectopascals) String() string { return pressure.Format(float64(p)) }
func (d Density) String() string      { return density.Format(float64(d)) }
func (r RainRate) String() string     { return rainRate.Format(float64(r)) }
func (f Fraction) String() string     { return share.Format(float64(f)) }
func (f Flops) String() string        { return computing.Format(float64(f)) }
func (k Kilograms) String() string    { return mass.Format(float64(k)) }
func (j Joules) String() string       { return energy.Format(float64(j)) }
func (a Acceleration) String() string { return acceleration.Format(float64(a)) }
func (j Jerk) String() string         { return jerk.Format(float64(j)) }
func (r AngularRate) String() string  { return angularRate.Format(float64(r)) }
