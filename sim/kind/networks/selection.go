package networks

import (
	"math"
	"slices"
)

const (
	// mostShared is the share of the network's edges above which a model's graphs are mostly copies of it.
	mostShared = 0.5
	// searchCharge is what a searched parameter must gain, in standard deviations of the distances of a model's own graphs.
	// A model that includes another, as ws includes er, comes that much nearer by chance.
	searchCharge = 1.5
)

func (m ModelFit) fits() bool { return !m.Rejected && !m.Copy }

// contenders returns the models that fit and take the least from the network. If none fits, it returns all but the copies.
func contenders(models []ModelFit, fits func(ModelFit) bool) (places []int, anyFits bool) {
	for k, m := range models {
		switch {
		case !fits(m):
		case places == nil || m.Rung < models[places[0]].Rung:
			places = []int{k}
		case m.Rung == models[places[0]].Rung:
			places = append(places, k)
		}
	}
	anyFits = places != nil
	onlyCopies := !slices.ContainsFunc(models, func(m ModelFit) bool { return !m.Copy })
	for k, m := range models {
		if !anyFits && (onlyCopies || !m.Copy) {
			places = append(places, k)
		}
	}
	return places, anyFits
}

// best returns the contender with the least score. A likelihood has paid for its parameters already.
func best(models []ModelFit, penalty float64, fits func(ModelFit) bool) (selected int) {
	places, anyFits := contenders(models, fits)
	charge := 0.0
	for _, k := range places {
		if anyFits {
			charge += searchCharge * models[k].spread / float64(len(places))
		}
	}
	least := math.Inf(1)
	for _, k := range places {
		m := models[k]
		score := m.Distance
		if m.Intervals == nil {
			score += penalty*float64(len(m.estimates)) + charge*float64(m.searched)
		}
		if score < least-rounding {
			selected, least = k, score
		}
	}
	return selected
}

// selectAmong returns the best model. Under Likelihood it shares the probability among the contenders, gives the rejected
// models 0, and the others none.
func selectAmong(models []ModelFit, penalty float64, fits func(ModelFit) bool) int {
	selected, total := best(models, penalty, fits), 0.0
	places, _ := contenders(models, fits)
	odds := func(k int) float64 { return math.Exp(models[selected].Distance - models[k].Distance) }
	for _, k := range places {
		total += odds(k)
	}
	for k := range models {
		switch m := &models[k]; {
		case m.Probability == nil || m.Rejected:
		case slices.Contains(places, k):
			*m.Probability = odds(k) / total
		default:
			m.Probability = nil
		}
	}
	return selected
}

// ties names the models that another seed could select: those that win once one model's distance or p-value moves by
// its Monte Carlo error.
func ties(models []ModelFit, penalty, level float64, resamples int) (names []string) {
	selected := best(models, penalty, ModelFit.fits)
	root := math.Sqrt(float64(resamples))
	for k, m := range models {
		reach := 4*m.spread/root + 3*rounding
		if m.Intervals != nil {
			reach = 1 // of the logarithm of a likelihood
		}
		nearer, further, other := m, m, m
		nearer.Distance, further.Distance = m.Distance-reach, m.Distance+reach
		// The least p-value that the resamples allow may stand for one that is far smaller.
		if math.Abs(m.PValue-level) <= 1.5*math.Sqrt(level*(1-level))/root && m.PValue > 1.5/float64(resamples+1) {
			other.Rejected = !m.Rejected
		}
		for _, changed := range []ModelFit{nearer, further, other} {
			winner := best(slices.Replace(slices.Clone(models), k, k+1, changed), penalty, ModelFit.fits)
			if winner != selected && !slices.Contains(names, models[winner].Name) {
				names = append(names, models[winner].Name)
			}
		}
	}
	return names
}
