//go:build !purego

package vector

import "specgrid/spectral/vector/cpu"

var level = cpu.Level()

func dotRows(out, x, rows []float64) {
	switch level {
	case cpu.NEON:
		dotRowsNEON(out, x, rows)
	default:
		dotRowsGo(out, x, rows)
	}
}

func l1Rows(out, x, rows []float64) {
	switch level {
	case cpu.NEON:
		l1RowsNEON(out, x, rows)
	default:
		l1RowsGo(out, x, rows)
	}
}

func blockL1(x, y []float64, m int) float64 {
	switch level {
	case cpu.NEON:
		return blockL1NEON(x, y, m)
	default:
		return blockL1Go(x, y, m)
	}
}

func addBlend(dst, a, b []float64, wa, wb float64) {
	switch level {
	case cpu.NEON:
		addBlendNEON(dst, a, b, wa, wb)
	default:
		addBlendGo(dst, a, b, wa, wb)
	}
}

func log(x []float64) {
	switch level {
	case cpu.NEON:
		logNEON(x)
	default:
		logGo(x)
	}
}

func nonzeroBounds(lanes *[16]float64, x []float64) {
	switch level {
	case cpu.NEON:
		nonzeroBoundsNEON(lanes, x)
	default:
		nonzeroBoundsGo(lanes, x)
	}
}

func multiply(out *Tile, a []float64, b [][TileColumns]float64) {
	switch level {
	case cpu.NEON:
		multiplyNEON(out, a, b)
	default:
		multiplyGo(out, a, b)
	}
}
