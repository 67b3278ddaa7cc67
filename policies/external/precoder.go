package external

import (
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
	if err := p.greet("the precoder", func() error { return greet(p, hello, &source{}) }); err != nil {
		return nil, err
	}
	return &precoder{p, setup.FrontEnds}, nil
}

type precoder struct {
	*process
	frontEnds []policies.FrontEnd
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
	Real []float64 `json:"real"`
	Imag []float64 `json:"imag"`
}

type pattern struct {
	Phases  []int   `json:"phases"`
	Digital *matrix `json:"digital"`
	cost
}

func (p *precoder) Precode(soundings []policies.Sounding, patterns []policies.Pattern) error {
	var message struct {
		Soundings []sounding `json:"soundings"`
	}
	for _, s := range soundings {
		message.Soundings = append(message.Soundings, sounding{s.At, s.FrontEnd, s.Users, matrixOf(s.Channel), s.SNR})
	}
	return p.within(p.answer, func() error {
		var answer struct {
			Patterns []pattern `json:"patterns"`
		}
		if err := send(p, message); err != nil {
			return err
		}
		if err := receive(p, &answer); err != nil {
			return err
		}
		if len(answer.Patterns) != len(soundings) {
			return fmt.Errorf("gave %d patterns for %d soundings; give one for each, in order", len(answer.Patterns), len(soundings))
		}
		for i, s := range soundings {
			if err := answer.Patterns[i].accept(&patterns[i], p.frontEnds[s.FrontEnd], s.Users); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *pattern) accept(into *policies.Pattern, f policies.FrontEnd, users int) error {
	into.Phases, into.Digital, into.Cost = append(into.Phases[:0], p.Phases...), nil, p.convert()
	if m := p.Digital; m != nil {
		if len(m.Real) != len(m.Imag) {
			return fmt.Errorf("gave a digital matrix of %d real and %d imaginary parts", len(m.Real), len(m.Imag))
		}
		into.Digital = make([]complex128, len(m.Real))
		for i := range into.Digital {
			into.Digital[i] = complex(m.Real[i], m.Imag[i])
		}
	}
	return into.Check(f, users)
}

func matrixOf(entries []complex128) matrix {
	m := matrix{make([]float64, len(entries)), make([]float64, len(entries))}
	for i, entry := range entries {
		m.Real[i], m.Imag[i] = real(entry), imag(entry)
	}
	return m
}
