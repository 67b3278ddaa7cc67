package external

import (
	"cmp"
	"fmt"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// NewPrecoder implements [policies.PrecoderConfig].
func (c *Config) NewPrecoder(setup policies.PrecoderSetup) (policies.Precoder, error) {
	p, err := c.start()
	if err != nil {
		return nil, err
	}
	hello := greeting{Protocol: Version, Slot: "precoder", Seed: setup.Seed}
	for _, f := range setup.FrontEnds {
		hello.FrontEnds = append(hello.FrontEnds, frontEnd(f))
	}
	if err := p.greet("the precoder", hello, &source{}); err != nil {
		return nil, err
	}
	return &precoder{process: p, frontEnds: setup.FrontEnds}, nil
}

type precoder struct {
	*process
	frontEnds []policies.FrontEnd
	out       outbox
}

type frontEnd struct {
	Elements int `json:"elements"`
	Chains   int `json:"chains"`
	Bits     int `json:"bits"`
}

type sounding struct {
	At       sim.Time `json:"at_ps"`
	FrontEnd int      `json:"front_end"`
	Users    int      `json:"users"`
	Channel  matrix   `json:"channel"`
	SNR      float64  `json:"snr"`
}

// matrix holds complex numbers, row-major.
type matrix struct {
	Real numbers[float64] `json:"real"`
	Imag numbers[float64] `json:"imag"`
}

type pattern struct {
	Phases  numbers[int] `json:"phases"`
	Digital *matrix      `json:"digital"`
	cost
}

func (p *precoder) Precode(soundings []policies.Sounding, patterns []policies.Pattern) error {
	var message struct {
		Soundings []sounding `json:"soundings"`
	}
	for _, s := range soundings {
		message.Soundings = append(message.Soundings, sounding{s.At, s.FrontEnd, s.Users, p.matrixOf(s.Channel), s.SNR})
	}
	return p.within(p.answer, func() error {
		var answer struct {
			Patterns []pattern `json:"patterns"`
		}
		if err := post(p, &p.out, message); err != nil {
			return err
		}
		attached, err := receive(p, &answer)
		if err != nil {
			return err
		}
		if len(answer.Patterns) != len(soundings) {
			return fmt.Errorf("gave %d patterns for %d soundings; give one for each, in order", len(answer.Patterns), len(soundings))
		}
		for i, s := range soundings {
			if err := answer.Patterns[i].accept(attached, &patterns[i], p.frontEnds[s.FrontEnd], s.Users); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *pattern) accept(attached payload, into *policies.Pattern, f policies.FrontEnd, users int) (err error) {
	into.Digital, into.Cost = nil, p.convert()
	if into.Phases, err = p.Phases.appendTo(into.Phases[:0], attached); err != nil {
		return err
	}
	if p.Digital != nil {
		if into.Digital, err = p.Digital.entries(attached); err != nil {
			return err
		}
	}
	return into.Check(f, users)
}

func (m *matrix) entries(attached payload) ([]complex128, error) {
	reals, realErr := m.Real.appendTo(nil, attached)
	imags, imagErr := m.Imag.appendTo(nil, attached)
	if err := cmp.Or(realErr, imagErr); err != nil {
		return nil, err
	}
	if len(reals) != len(imags) {
		return nil, fmt.Errorf("gave a digital matrix of %d real and %d imaginary parts", len(reals), len(imags))
	}
	entries := make([]complex128, len(reals))
	for i := range entries {
		entries[i] = complex(reals[i], imags[i])
	}
	return entries, nil
}

func (p *precoder) matrixOf(entries []complex128) matrix {
	return matrix{
		pack(&p.out, p.binary, float64Type, len(entries), func(i int) float64 { return real(entries[i]) }),
		pack(&p.out, p.binary, float64Type, len(entries), func(i int) float64 { return imag(entries[i]) }),
	}
}
