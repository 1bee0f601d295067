package table

import "slices"

// Curve is a density, or a distance against a parameter.
type Curve struct {
	Name string
	X, Y []float64
}

// BulkOnly goes with every figure of DensityPanel.
const BulkOnly = "The axis spans the bulk of the spectrum, and may leave out extreme eigenvalues."

// DensityPanel frames the bulk of the curves. Peaks above headroom times the first curve's are cut off.
func DensityPanel(title string, curves []Curve, style func(curve int) Style, headroom float64) Panel {
	p := Panel{Title: title, Y: Axis{Label: "density", High: 1}}
	var ends, peaks []float64
	for i, curve := range curves {
		p.Lines = append(p.Lines, Line{Style: style(i), X: curve.X, Y: curve.Y})
		ends = append(ends, curve.bulk()...)
		peak := 0.0
		for _, y := range curve.Y {
			if Finite(y) {
				peak = max(peak, y)
			}
		}
		peaks = append(peaks, peak)
	}
	p.X = Axis{Label: "scaled eigenvalue"}.Around(ends, 0.2)
	if len(peaks) > 0 && peaks[0] > Tiny {
		p.Y.High = 1.06 * min(slices.Max(peaks), headroom*peaks[0])
	}
	return p
}

// bulk returns the ends of the range that holds the middle 96% of a density, or nothing for an empty one.
func (c Curve) bulk() []float64 {
	mass := make([]float64, len(c.X))
	for i := 1; i < len(mass); i++ {
		mass[i] = mass[i-1]
		if step := (c.X[i] - c.X[i-1]) * (c.Y[i] + c.Y[i-1]) / 2; Finite(step) {
			mass[i] += step
		}
	}
	if len(mass) == 0 || mass[len(mass)-1] <= 0 {
		return nil
	}
	quantile := func(share float64) float64 {
		i, _ := slices.BinarySearch(mass, share*mass[len(mass)-1])
		return c.X[i]
	}
	return []float64{quantile(0.02), quantile(0.98)}
}
