package vector

import "golang.org/x/sys/cpu"

//go:generate go run -C generate . -pkg vector -out ../assembly_amd64.s -stubs ../assembly_amd64.go

func accelerated() []kernels {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := kernels{
		name:        "AVX2",
		nextStrip:   nextStripAVX2,
		transpose:   transposeAVX2,
		add:         addAVX2,
		scale:       scaleAVX2,
		largest:     largestAVX2,
		sumSquares:  sumSquaresAVX2,
		exp:         expAVX2,
		sigmoid:     sigmoidAVX2,
		tanh:        tanhAVX2,
		relu:        reluAVX2,
		reluSlopes:  reluSlopesAVX2,
		dropout:     dropoutAVX2,
		gruForward:  gruForwardAVX2,
		gruBackward: gruBackwardAVX2,
		adam:        adamAVX2,
		rmsprop:     rmspropAVX2,
		multiply:    multiplyAVX2,
		addProducts: addProductsAVX2,
		sumRuns:     sumRunsAVX2,
		index:       indexAVX2,
		moments:     momentsAVX2,
		sumCosines:  sumCosinesAVX2,
		addPulses:   addPulsesAVX2,
		aim:         aimAVX2,
		turn:        turnAVX2,
		fly:         flyAVX2,
		project:     projectAVX2,
		taper:       taperAVX2,
		steer:       steerAVX2,
		addGrid:     addGridAVX2,
		addStairs:   addStairsAVX2,
		addLobes:    addLobesAVX2,
		butterflies: butterfliesAVX2,
		hornerStep:  hornerStepAVX2,
		powers:      powersAVX2,
	}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ || !cpu.X86.HasBMI2 {
		return []kernels{avx2}
	}
	// Sums across lanes stay with AVX2, whose order of adding decides their last bits.
	avx512 := avx2
	avx512.name, avx512.nextStrip = "AVX512", nextStripAVX512
	avx512.gruForward, avx512.gruBackward = gruForwardAVX512, gruBackwardAVX512
	avx512.multiply, avx512.addProducts, avx512.addPulses = multiplyAVX512, addProductsAVX512, addPulsesAVX512
	avx512.aim, avx512.turn, avx512.fly, avx512.project, avx512.taper = aimAVX512, turnAVX512, flyAVX512, projectAVX512, taperAVX512
	avx512.steer, avx512.addGrid, avx512.addStairs = steerAVX512, addGridAVX512, addStairsAVX512
	avx512.addLobes, avx512.butterflies, avx512.hornerStep = addLobesAVX512, butterfliesAVX512, hornerStepAVX512
	return []kernels{avx2, avx512}
}

func nextStripAVX2(rows, left int) (strip, int) {
	switch {
	case rows == 1 && left > widestStrip-8:
		return rowUpTo64AVX2, min(left, widestStrip)
	case left >= 16:
		return strip16AVX2, 16
	case left > 8:
		return stripUpTo16AVX2, left
	}
	return stripUpTo8AVX2, left
}

var stripsAVX512 = [...]strip{stripUpTo16AVX512, stripUpTo32AVX512, stripUpTo48AVX512, stripUpTo64AVX512}

func nextStripAVX512(_, left int) (strip, int) {
	cols := min(left, widestStrip)
	return stripsAVX512[(cols-1)/16], cols
}

// transposeAVX2 lets the last blocks overlap those before them.
func transposeAVX2(dst, src []float32, rows, cols int) {
	const blockRows, blockCols = 4, 8
	if rows < blockRows || cols < blockCols {
		transposePlain(dst, src, rows, cols)
		return
	}
	for col := 0; col < cols; col += blockCols {
		for row := 0; row < rows; row += blockRows {
			i, j := min(row, rows-blockRows), min(col, cols-blockCols)
			transposeBlockAVX2(&dst[j*rows+i], &src[i*cols+j], floatBytes*rows, floatBytes*cols)
		}
	}
}

func powersAVX2(dst []float64, re, im []float32, scale float64) float64 {
	whole := len(dst) &^ 3
	return wholePowersAVX2(dst[:whole], re, im, scale) + powersPlain(dst[whole:], re[whole:], im[whole:], scale)
}
