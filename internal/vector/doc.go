// Package vector holds the float32 kernels that networks and channels of many rays are made of:
// matrix products, activations, the GRU cell, optimiser steps, array factors and transforms.
//
// Each kernel has a plain Go twin, which is what arm64 runs, and is tuned too. Where that makes one
// hard to read, equations_test.go has it as the equation. On amd64 the fastest version that the
// processor runs is chosen at start-up: AVX2 with FMA, or AVX-512. Those two give the same bits,
// and the plain twins agree with them to within rounding. An element of a product is summed in
// order of the inner index, so it does not depend on the other rows or columns.
//
// Kernels fill the caller's slices, allocate nothing, and panic if sizes do not
// match. An element-wise kernel may write over its input; a product may not.
package vector
