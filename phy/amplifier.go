package phy

// Amplifier is the elements of an active surface, which all have one gain. Powers are in watts, and gains are ratios.
type Amplifier struct {
	Elements  float64
	Loss      float64 // the share of an element's input that reaches its amplifier
	Noise     float64 // at each amplifier's input, and independent between them
	MaxGain   float64
	MaxOutput float64 // of all elements together, signal and noise
}

// Amplified is what the active surfaces of a route do to it. Without any, Gain is 1 and the rest is 0.
type Amplified struct {
	Gain   float64 // by which the signal grows
	Noise  float64 // that reaches the receiver
	Output float64 // that the surfaces radiate
}

// MaxAmplifiers is the most active surfaces on one route.
const MaxAmplifiers = 4

// Cascade returns what a route's amplifiers, in the order that the signal meets them, make of some watts sent.
// Each has its greatest gain, unless its output would then pass the limit (Zhang et al., arXiv 2103.15154):
//
//	gain = min(MaxGain, MaxOutput/(Elements·(input + Noise)))
//
// Number the sender 0, one element of each surface from 1, and the receiver last. passive returns the power
// gain from one of those points to a later one, with the amplifiers between them at a gain of 1.
func Cascade(sent float64, amplifiers []Amplifier, passive func(from, to int) float64) Amplified {
	var sources [MaxAmplifiers + 1]float64 // the power sent from each point, times the gains since
	sources[0] = sent
	arriving := func(first, to int) (watts float64) {
		for from := first; from < to; from++ {
			watts += sources[from] * passive(from, to)
		}
		return watts
	}
	all := Amplified{Gain: 1}
	for i, a := range amplifiers {
		input := a.Elements * (a.Loss*arriving(0, i+1) + a.Noise)
		gain := min(a.MaxGain, a.MaxOutput/input)
		for from := range i + 1 {
			sources[from] *= gain
		}
		sources[i+1], all.Gain, all.Output = gain*a.Elements*a.Noise, all.Gain*gain, all.Output+gain*input
	}
	all.Noise = arriving(1, len(amplifiers)+1)
	return all
}
