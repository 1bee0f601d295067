package vector

import "math"

// The sums run in four chains, so that one addition need not wait for the last.

func dotGo(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0 += a[0] * b[0]
		s1 += a[1] * b[1]
		s2 += a[2] * b[2]
		s3 += a[3] * b[3]
	}
	for i, x := range a {
		s0 += x * b[i]
	}
	return (s0 + s1) + (s2 + s3)
}

func l1Go(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0 += math.Abs(a[0] - b[0])
		s1 += math.Abs(a[1] - b[1])
		s2 += math.Abs(a[2] - b[2])
		s3 += math.Abs(a[3] - b[3])
	}
	for i, x := range a {
		s0 += math.Abs(x - b[i])
	}
	return (s0 + s1) + (s2 + s3)
}

func blockL1Go(x, y []float64, m int) float64 {
	var s0, s1, s2, s3 float64
	for i, v := range x {
		block := y[i*m : (i+1)*m]
		for ; len(block) >= 4; block = block[4:] {
			s0 += math.Abs(v - block[0])
			s1 += math.Abs(v - block[1])
			s2 += math.Abs(v - block[2])
			s3 += math.Abs(v - block[3])
		}
		for _, w := range block {
			s0 += math.Abs(v - w)
		}
	}
	return (s0 + s1) + (s2 + s3)
}

func addBlendGo(dst, a, b []float64, wa, wb float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] += wa*a[i] + wb*b[i]
	}
}

func dotRowsGo(out, x, rows []float64) {
	for r := range out {
		out[r] = dotGo(x, rows[r*len(x):][:len(x)])
	}
}

func l1RowsGo(out, x, rows []float64) {
	for r := range out {
		out[r] = l1Go(x, rows[r*len(x):][:len(x)])
	}
}

func logGo(x []float64) {
	for i := range x {
		x[i] = math.Log(max(x[i], leastNormal))
	}
}

func nonzeroBoundsGo(lanes *[16]float64, x []float64) {
	least, greatest := math.Inf(1), math.Inf(-1)
	for _, value := range x {
		if (value < least || value > greatest) && value != 0 {
			least, greatest = min(least, value), max(greatest, value)
		}
	}
	for i := range 8 {
		lanes[i], lanes[8+i] = least, greatest
	}
}

func multiplyGo(out *Tile, a []float64, b [][TileColumns]float64) {
	*out = Tile{}
	for r := range out {
		for k, factor := range a[r*len(b):][:len(b)] {
			for c, x := range &b[k] {
				out[r][c] += factor * x
			}
		}
	}
}
