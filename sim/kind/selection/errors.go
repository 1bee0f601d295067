package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"specgrid/internal/group"
	"specgrid/internal/text"
	"specgrid/sim/kind/internal/fitted"
	"specgrid/sim/table"
)

// generators counts the study's generators whose model is a candidate, whether or not they have results.
type generators struct {
	atSize   map[int]int
	inGroups map[groupSize]int
}

type groupSize struct {
	group string
	n     int
}

func planned(s *fitted.Simulation[tally]) generators {
	g := generators{map[int]int{}, map[groupSize]int{}}
	for i, repeated := range s.Repeated() {
		if row := s.Plan.Row(i); s.Cells[i].Own() != "" {
			if g.inGroups[groupSize{row.Group, row.N}]++; !repeated {
				g.atSize[row.N]++
			}
		}
	}
	return g
}

// pooled is the wrong selections of several generators under one criterion.
type pooled struct {
	// share is the mean of the generators' own. By graphs, those that ran first or longest would weigh more.
	share                     float64
	generators, wrong, graphs int
	unequal                   bool
}

// pool leaves out the cells whose model is no candidate.
func pool(cells []tallied) (p pooled) {
	for _, c := range cells {
		if !c.Own {
			continue
		}
		wrong := c.Replicates() - c.Tally.rates[slices.Index(c.Tally.candidates, c.Tally.own)].Hits
		p.unequal = p.unequal || p.graphs != p.generators*c.Replicates()
		p.generators, p.wrong, p.graphs = p.generators+1, p.wrong+wrong, p.graphs+c.Replicates()
		p.share += float64(wrong) / float64(c.Replicates())
	}
	p.share /= float64(p.generators)
	return p
}

// stands is false while generators are still to come, since the rest can rank the criteria the other way round.
func (p pooled) stands(planned int, partial bool) bool {
	return p.generators > 0 && (!partial || p.generators == planned)
}

func (p pooled) String() string {
	if p.unequal {
		return text.Percent(p.share)
	}
	return fmt.Sprintf("%s (%d of %d)", text.Percent(p.share), p.wrong, p.graphs)
}

// size is the wrong selections at one n over all groups, for each criterion.
type size struct {
	n, planned          int
	stands, approximate bool
	criteria            []string
	pools               []pooled
}

func poolBySize(all []tallied, planned map[int]int, partial bool) (sizes []size) {
	counted := slices.DeleteFunc(slices.Clone(all), func(c tallied) bool { return c.Repeated || !c.Own })
	slices.SortStableFunc(counted, func(a, b tallied) int { return cmp.Compare(a.N, b.N) })
	for _, cells := range group.Split(counted, func(c tallied) int { return c.N }) {
		s := size{n: cells[0].N, planned: planned[cells[0].N], approximate: slices.ContainsFunc(cells, func(c tallied) bool { return c.Approximate })}
		for _, part := range group.Split(cells, func(c tallied) string { return c.Criterion }) {
			s.criteria, s.pools = append(s.criteria, part[0].Criterion), append(s.pools, pool(part))
		}
		s.stands = s.pools[0].stands(s.planned, partial)
		sizes = append(sizes, s)
	}
	return sizes
}

func (s size) generators() string {
	if have := s.pools[0].generators; have < s.planned {
		return fmt.Sprintf("%d of %d", have, s.planned)
	}
	return strconv.Itoa(s.planned)
}

func errorListing(sizes []size, all []tallied) table.Listing {
	l := table.Listing{Title: "Wrong selections", Sheet: table.Confusion.Name, Labels: 1}
	for _, s := range sizes {
		l.Header = append([]string{"n", "generators"}, s.criteria...)
		entries := []string{strconv.Itoa(s.n) + l.Mark(s.approximate), s.generators()}
		for _, p := range s.pools {
			if entries = append(entries, "not yet"); s.stands {
				entries[len(entries)-1] = p.String()
			}
		}
		l.Add(false, entries...)
	}
	if slices.ContainsFunc(sizes, func(s size) bool { return !s.stands }) {
		l.Notes = append(l.Notes, "A size has no share until each of its generators has results.")
	}
	if slices.ContainsFunc(sizes, func(s size) bool { return s.stands && s.pools[0].unequal }) {
		l.Notes = append(l.Notes, "The generators have unequal numbers of graphs, and a share is the mean of theirs.")
	}
	if slices.ContainsFunc(all, func(c tallied) bool { return c.Repeated }) {
		l.Notes = append(l.Notes, "A generator in several groups is counted once.")
	}
	if slices.ContainsFunc(all, func(c tallied) bool { return !c.Own }) {
		l.Notes = append(l.Notes, "Graphs whose model is not a candidate are not counted.")
	}
	return l
}

// addFindings gives the errors at the smallest and the largest size, and the worst confusion.
func addFindings(t *table.Tables, sizes []size, all []tallied) {
	if !slices.ContainsFunc(all, func(c tallied) bool { return len(c.Tally.candidates) > 1 }) {
		if len(all) > 0 {
			t.AddFindings("There is only one candidate, so every graph is given to it.")
		}
		return
	}
	if len(sizes) > 2 {
		sizes = []size{sizes[0], sizes[len(sizes)-1]}
	}
	for _, s := range sizes {
		if !s.stands {
			t.AddFindings(fmt.Sprintf("At n = %d only %s generators have results, so the criteria cannot be compared yet.", s.n, s.generators()))
			continue
		}
		var shares []string
		for i, p := range s.pools {
			shares = append(shares, text.Percent(p.share)+" under "+s.criteria[i])
		}
		t.AddFindings(fmt.Sprintf("At n = %d the share of wrong selections is %s (the mean over %s, with %s in all).",
			s.n, strings.Join(shares, ", "), text.Count(s.pools[0].generators, "generator"), text.Count(s.pools[0].graphs, "graph")))
	}
	if t.Partial() {
		return
	}
	for _, alike := range group.Split(all, func(c tallied) bool { return c.Own }) {
		if c, k := commonestOther(alike); c != nil {
			lead := "The worst confusion"
			if !c.Own {
				lead = "The clearest choice where the generator's model is no candidate"
			}
			t.AddFindings(fmt.Sprintf("%s: %d of %d graphs of %s at n = %d were given to %s under %s.",
				lead, c.Tally.rates[k].Hits, c.Replicates(), c.Title(), c.N, c.Tally.candidates[k], c.Criterion))
		}
	}
}

// commonestOther finds the cell and the candidate, other than its own, with the largest share. The cell is nil if all are 0.
func commonestOther(cells []tallied) (cell tallied, candidate int) {
	most := 0.0
	for _, c := range cells {
		for k, rate := range c.Tally.rates {
			if !c.Repeated && c.Tally.candidates[k] != c.Tally.own && rate.Share() > most {
				cell, candidate, most = c, k, rate.Share()
			}
		}
	}
	return cell, candidate
}
