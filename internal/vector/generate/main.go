// Command generate writes the amd64 assembly of packages vector and prefetch: run go generate there.
// It is a module of its own so that skybeam does not depend on avo.
package main

import (
	"flag"

	"github.com/mmcloughlin/avo/build"
)

func main() {
	if flag.Parse(); flag.Lookup("pkg").Value.String() == "prefetch" {
		prefetchLines()
	} else {
		kernels()
	}
	build.Generate()
}

func kernels() {
	for _, s := range strips {
		s.generate()
	}
	transpose()
	arithmetic()
	activations()
	optimisers()
	for _, set := range []isa{avx2, avx512} {
		gruForward(set)
		gruBackward(set)
		for _, kernel := range []func(isa){products, addPulses, aim, turn, fly, project, taper, steer, addGrid, addStairs, addLobes, butterflies, hornerStep} {
			kernel(set)
		}
	}
	sumRuns()
	index()
	moments()
	sumCosines()
	powers()
}
