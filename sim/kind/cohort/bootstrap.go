package cohort

import (
	"slices"

	"specgrid/sim"
	"specgrid/spectral/wild"
)

// observedHead counts the values that precede the features' in a stored wild.Observed.
const observedHead = 4

// bootstrap is the series of a wild.Test: its observed statistics, and the blocks of its draws.
type bootstrap struct{ observed, blocks *sim.Series }

// addBootstrap takes in d the label, the inputs, the settings, and the numbers of one block.
func (c *cohort) addBootstrap(d derived, design *wild.Design, draws wild.Draws, features int, prepare func(*loaded) *wild.Test) bootstrap {
	observed, blocks := d, d
	observed.result, observed.label, observed.count, observed.width = "wild statistics", "effect of "+d.label, 1, observedHead+features
	observed.analyse = func(l *loaded) sim.Analysis {
		return func(sim.Draw) ([]float64, error) {
			o := l.test(design, prepare).Observe()
			return append([]float64{o.RSquared, o.PseudoF, o.Distance, o.SpreadP}, o.Features...), nil
		}
	}
	blocks.result, blocks.label, blocks.count, blocks.width = "wild draws", "draws of "+d.label, draws.Blocks(), wild.BlockWidth
	blocks.settings = []any{d.settings, draws.Seed, draws.Every}
	blocks.analyse = func(l *loaded) sim.Analysis {
		test := l.test(design, prepare)
		return func(d sim.Draw) ([]float64, error) {
			defer collect(l.needs.Memory)
			return test.Block(draws, d.Index), nil
		}
	}
	return bootstrap{c.add(observed), c.add(blocks)}
}

// tested is the result of a test at one cut. Its p-values are corrected for all the cuts.
type tested struct {
	wild.Observed
	p wild.PValues
}

// readBootstraps reads one bootstrap of a comparison at each cut, and returns nil until all are stored.
func (r *results) readBootstraps(m *comparison, which func(cutTest) bootstrap) []tested {
	var stored []wild.Result
	for _, t := range m.tests {
		b := which(t)
		if v, blocks := r.whole(b.observed), r.whole(b.blocks); v != nil && blocks != nil {
			observed := wild.Observed{RSquared: v[0], PseudoF: v[1], Distance: v[2], SpreadP: v[3], Features: v[observedHead:]}
			stored = append(stored, wild.Result{Observed: observed, Blocks: blocks})
		}
	}
	if len(stored) < len(m.tests) {
		return nil
	}
	return correctForCuts(m.draws, stored)
}

// correctForCuts sets each statistic against the largest that each draw has at any cut. The spread has no draws,
// so it gets Bonferroni's correction.
func correctForCuts(draws wild.Draws, all []wild.Result) (corrected []tested) {
	largest := slices.Clone(all[0].Blocks)
	for _, result := range all[1:] {
		for k, statistic := range result.Blocks {
			largest[k] = max(largest[k], statistic)
		}
	}
	for k, combined := range draws.Sweep(all) {
		p := draws.PValues(wild.Result{Observed: all[k].Observed, Blocks: largest})
		p.Combined, p.Spread = combined, min(1, p.Spread*float64(len(all)))
		corrected = append(corrected, tested{all[k].Observed, p})
	}
	return corrected
}
