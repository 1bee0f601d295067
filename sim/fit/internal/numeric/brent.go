package numeric

import "math"

// Brent minimises f between low and high to 1e-8, from a point x where it is fx. It takes a parabolic step
// through the three best points when that is safe, and a golden-section step otherwise (Brent 1973).
func Brent(f func(float64) float64, low, high, x, fx float64) (minimiser, minimum float64) {
	const (
		tolerance = 1e-8
		golden    = 0.3819660112501051
	)
	second, fSecond, third, fThird := x, fx, x, fx
	var step, stepBefore float64
	for {
		least := tolerance * max(1, math.Abs(x)) / 2
		if max(x-low, high-x) <= 2*least {
			return x, fx
		}
		larger := high - x
		if x-low > larger {
			larger = low - x
		}
		r, q := (x-second)*(fx-fThird), (x-third)*(fx-fSecond)
		parabolic := ((x-second)*r - (x-third)*q) / (2 * (q - r))
		// A NaN or infinite step, from collinear points, fails these tests.
		if math.Abs(stepBefore) > least && math.Abs(parabolic) < math.Abs(stepBefore)/2 && x+parabolic > low && x+parabolic < high {
			stepBefore, step = step, parabolic
			if x+step-low < 2*least || high-(x+step) < 2*least {
				step = math.Copysign(least, larger)
			}
		} else {
			stepBefore, step = larger, golden*larger
		}
		next := x + math.Copysign(max(math.Abs(step), least), step)
		fNext := f(next)
		if fNext < fx {
			if next < x {
				high = x
			} else {
				low = x
			}
			third, fThird, second, fSecond, x, fx = second, fSecond, x, fx, next, fNext
			continue
		}
		if next < x {
			low = next
		} else {
			high = next
		}
		if fNext <= fSecond || second == x {
			third, fThird, second, fSecond = second, fSecond, next, fNext
		} else if fNext <= fThird || third == x || third == second {
			third, fThird = next, fNext
		}
	}
}
