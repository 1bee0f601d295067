package wild

import (
	"slices"

	"specgrid/internal/group"
)

// Taking out the mean of a small group makes its residuals depend on each other, so they need one sign.
const (
	// smallStratum is the median number of networks below which strata are units.
	smallStratum = 10
	// smallGroup is the most units that a typical network's stratum, or its group of a covariate, may hold and be a unit.
	smallGroup = 2
)

// units returns the rank of each network's unit, and the last variable whose groups made units, if any did.
func (m Model) units() (rank []int, joinedBy string) {
	rank = m.Subjects
	var groupings []Variable
	if m.Within != nil {
		strata, sizes := partition(m.Within.Values), []int{}
		for _, stratum := range strata {
			sizes = append(sizes, len(stratum))
		}
		if groupings = append(groupings, *m.Within); median(sizes) < smallStratum {
			rank, joinedBy = join(rank, strata), m.Within.Name
		}
	}
	for _, v := range m.Adjust {
		if v.Levels != nil {
			groupings = append(groupings, v)
		}
	}
	for _, v := range groupings {
		groups, sizes := partition(v.Values), []int{}
		for _, networks := range groups {
			units := group.Distinct(networks, func(i int) int { return rank[i] })
			sizes = append(sizes, slices.Repeat([]int{len(units)}, len(networks))...)
		}
		if median(sizes) <= smallGroup {
			rank, joinedBy = join(rank, groups), v.Name
		}
	}
	return rank, joinedBy
}

func median(values []int) float64 {
	slices.Sort(values)
	return float64(values[len(values)/2]+values[(len(values)-1)/2]) / 2
}

// join gives all networks that are linked by ranks or groups the least of their ranks.
func join(rank []int, groups [][]int) (joined []int) {
	parent := sequence(len(rank))
	root := func(i int) int {
		for ; parent[i] != i; i = parent[i] {
			parent[i] = parent[parent[i]]
		}
		return i
	}
	for _, networks := range append(partition(rank), groups...) {
		for _, i := range networks[1:] {
			a, b := root(networks[0]), root(i)
			if rank[b] < rank[a] {
				a, b = b, a
			}
			parent[b] = a
		}
	}
	for i := range rank {
		joined = append(joined, rank[root(i)])
	}
	return joined
}

func sequence(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// partition returns the networks that have each label.
func partition[T comparable](labels []T) [][]int {
	return group.Split(sequence(len(labels)), func(i int) T { return labels[i] })
}

// labels returns the place of each of n networks' part.
func labels(n int, parts [][]int) []int {
	of := make([]int, n)
	for p, part := range parts {
		for _, i := range part {
			of[i] = p
		}
	}
	return of
}

// alike reports whether some networks all have one label.
func alike(networks, labels []int) bool {
	return !slices.ContainsFunc(networks, func(i int) bool { return labels[i] != labels[networks[0]] })
}
