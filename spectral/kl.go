package spectral

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/vector"
)

// densityFloor keeps the logarithm finite where the reference has no mass.
const densityFloor = 1e-12

// kl is ∫ f · log((f + 1e-12) / (g + 1e-12)). With the logarithms of g taken once, it is a dot product.
var kl = &Criterion{
	Name:     "kl",
	Smoothed: true,
	Prepare:  func(masses []float64, cells Cells) { flooredLogs(masses, masses, cells) },
	Offset: func(masses []float64, cells Cells) (sum float64) {
		var storage [256]float64
		for part := range slices.Chunk(masses, len(storage)) {
			logs := storage[:len(part)]
			flooredLogs(logs, part, cells)
			sum, cells = sum+vector.Dot(part, logs), cells[len(part):]
		}
		return sum
	},
	Distance: func(observed, logs []float64) float64 { return -vector.Dot(observed, logs) },
	Rows: func(out, observed, logs []float64) {
		vector.DotRows(out, observed, logs)
		floats.Scale(-1, out)
	},
	Least: func(_, toHigh, _ float64) float64 { return toHigh },
}

func flooredLogs(logs, masses []float64, cells Cells) {
	logs, from, to := logs[:len(masses)], cells[:len(masses)], cells[1:][:len(masses)]
	for i, mass := range masses {
		logs[i] = mass + densityFloor*(to[i]-from[i])
	}
	vector.Log(logs)
}
