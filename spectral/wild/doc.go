// Package wild tests a term of a linear model by the wild cluster bootstrap (Cameron, Gelbach and Miller, 2008), on
// the distances between networks and on their features. It assumes only that units are independent.
//
// NewDesign checks a Model. NewTest adds one response to it, Test.Observe gives the statistics of the data, and
// Test.Block those of a numbered block of draws. Both can be stored, and Draws.PValues and Draws.Sweep turn them into
// p-values. Tests of one Design under the same Draws share every sign, wherever and in whatever order they run.
//
// Every slice of values has one for each network, in the Model's order. No argument is changed, and a Design or a
// Test may serve several goroutines.
//
// In the comments, M₀ projects away from the nuisance, P on the term after M₀, and M = M₀ − P. S has a 1 where two
// networks share a unit, and ∘ multiplies entry by entry. With G₀ = M₀GM₀, where G = −½·JDJ for distances and yyᵀ
// for a feature, and A = (M∘S)^−½·M, the statistic of the signs f is fᵀUf / fᵀVf: U = P∘G₀ and V = (Aᵀ(P∘S)A)∘G₀.
package wild
