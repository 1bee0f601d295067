//go:build !purego

package vector

import "specgrid/spectral/vector/cpu"

var level = cpu.Level()

func dotRows(out, x, rows []float64) {
	switch level {
	case cpu.AVX512:
		dotRowsAVX512(out, x, rows)
	case cpu.AVX2:
		dotRowsAVX2(out, x, rows)
	default:
		dotRowsGo(out, x, rows)
	}
}

func l1Rows(out, x, rows []float64) {
	switch level {
	case cpu.AVX512:
		l1RowsAVX512(out, x, rows)
	case cpu.AVX2:
		l1RowsAVX2(out, x, rows)
	default:
		l1RowsGo(out, x, rows)
	}
}

func blockL1(x, y []float64, m int) float64 {
	switch level {
	case cpu.AVX512:
		return blockL1AVX512(x, y, m)
	case cpu.AVX2:
		return blockL1AVX2(x, y, m)
	default:
		return blockL1Go(x, y, m)
	}
}

func addBlend(dst, a, b []float64, wa, wb float64) {
	switch level {
	case cpu.AVX512:
		addBlendAVX512(dst, a, b, wa, wb)
	case cpu.AVX2:
		addBlendAVX2(dst, a, b, wa, wb)
	default:
		addBlendGo(dst, a, b, wa, wb)
	}
}

func log(x []float64) {
	switch level {
	case cpu.AVX512:
		logAVX512(x)
	case cpu.AVX2:
		logAVX2(x)
	default:
		logGo(x)
	}
}

func nonzeroBounds(lanes *[16]float64, x []float64) {
	switch level {
	case cpu.AVX512:
		nonzeroBoundsAVX512(lanes, x)
	case cpu.AVX2:
		nonzeroBoundsAVX2(lanes, x)
	default:
		nonzeroBoundsGo(lanes, x)
	}
}

func multiply(out *Tile, a []float64, b [][TileColumns]float64) {
	switch level {
	case cpu.AVX512:
		multiplyAVX512(out, a, b)
	case cpu.AVX2:
		multiplyAVX2(out, a, b)
	default:
		multiplyGo(out, a, b)
	}
}
