package wild

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/pairwise"
)

// BlockWidth is the length of a block. Each draw has two finite statistics: of the distances, and the largest of the features.
const BlockWidth = 2 * BlockDraws

// Observed holds the statistics of the networks as they are. All are finite.
type Observed struct {
	// RSquared is tr PG / tr G, and PseudoF the ratio of tr PG / tr P to tr MG / tr M. Where the model leaves
	// nothing, PseudoF is math.MaxFloat64.
	RSquared, PseudoF float64
	Distance          float64
	// SpreadP is the p-value of the spread, which needs no draws.
	SpreadP  float64
	Features []float64
}

// Test is a design with one response.
type Test struct {
	design *Design
	// forms is nil if the nuisance leaves nothing of the distances.
	forms *forms
	// residuals holds the unitResidual of each feature.
	residuals                  [][]float64
	rSquared, pseudoF, spreadP float64
}

// NewTest takes the distances between the networks, and each feature's value for each network. Either may be nil,
// which makes its statistics 0 and its p-values 1. So the regions of a network are a Test of features alone.
//
// With distances it takes time in proportion to N² times the columns, and keeps pairwise.Bytes(d.Units) of memory.
func NewTest(d *Design, distances *pairwise.Matrix, features [][]float64) *Test {
	t := &Test{design: d, spreadP: 1}
	if distances != nil {
		t.addDistances(distances)
		t.spreadP = d.spreadP(distances)
	}
	for _, y := range features {
		t.residuals = append(t.residuals, d.unitResidual(y))
	}
	return t
}

func (t *Test) addDistances(distances *pairwise.Matrix) {
	d := t.design
	var squares float64
	for _, stratum := range d.full.strata {
		squares += distances.Squares(stratum)
	}
	along, total := make([]float64, len(d.full.basis)), distances.Squares(sequence(d.Networks))
	distances.Forms(along, d.full.basis)
	if squares -= floats.Sum(along[:len(d.nuisance.basis)]); squares <= 1e-12*total {
		return
	}
	term := max(0, floats.Sum(along[len(d.nuisance.basis):]))
	t.forms, t.rSquared, t.pseudoF = d.newForms(distances, squares), min(1, term/total), math.MaxFloat64
	if squares-term > 1e-12*squares {
		t.pseudoF = term / float64(len(d.term)) / (squares - term) * float64(d.residualFreedom())
	}
}

// Observe returns the statistics with every sign +1.
func (t *Test) Observe() Observed {
	signs, o := slices.Repeat([]float64{1}, t.design.Units), Observed{RSquared: t.rSquared, PseudoF: t.pseudoF, SpreadP: t.spreadP}
	t.design.featureStatistics(t.residuals, signs, func(_ int, statistics []float64) { o.Features = append(o.Features, statistics...) })
	o.Distance = t.distanceStatistics(signs)[0]
	return o
}

func (t *Test) distanceStatistics(signs []float64) []float64 {
	statistics := make([]float64, len(signs)/t.design.Units)
	if t.forms != nil {
		for draw, values := range t.forms.evaluate(signs) {
			statistics[draw] = t.design.ratio(values[0], values[1])
		}
	}
	return statistics
}

// Block returns the BlockWidth statistics of the block with an index below draws.Blocks().
func (t *Test) Block(draws Draws, index int) []float64 {
	signs, block := draws.signs(t.design.ranks, index), make([]float64, BlockWidth)
	for draw, statistic := range t.distanceStatistics(signs) {
		block[2*draw] = statistic
	}
	t.design.featureStatistics(t.residuals, signs, func(draw int, statistics []float64) {
		largest := block[2*draw+1]
		for _, statistic := range statistics {
			if statistic > largest {
				largest = statistic
			}
		}
		block[2*draw+1] = largest
	})
	return block
}

// Run computes the whole test in one place.
func (t *Test) Run(draws Draws) Result {
	r := Result{Observed: t.Observe(), Blocks: make([]float64, 0, draws.Blocks()*BlockWidth)}
	for index := range draws.Blocks() {
		r.Blocks = append(r.Blocks, t.Block(draws, index)...)
	}
	return r
}
