//go:build (!amd64 && !arm64) || purego

package vector

func dotRows(out, x, rows []float64) {
	dotRowsGo(out, x, rows)
}

func l1Rows(out, x, rows []float64) {
	l1RowsGo(out, x, rows)
}

func blockL1(x, y []float64, m int) float64 {
	return blockL1Go(x, y, m)
}

func addBlend(dst, a, b []float64, wa, wb float64) {
	addBlendGo(dst, a, b, wa, wb)
}

func log(x []float64) {
	logGo(x)
}

func nonzeroBounds(lanes *[16]float64, x []float64) {
	nonzeroBoundsGo(lanes, x)
}

func multiply(out *Tile, a []float64, b [][TileColumns]float64) {
	multiplyGo(out, a, b)
}
