package spectral

import "specgrid/spectral/vector"

// l1Density is ∫ |f − g|.
var l1Density = &Criterion{Name: "l1-density", Smoothed: true, Distance: vector.L1, Rows: vector.L1Rows, Least: leastL1}

// leastL1 counts nothing for an entry between its two limits, and else its gap to the nearer.
func leastL1(toLow, toHigh, across float64) float64 { return (toLow + toHigh - across) / 2 }
