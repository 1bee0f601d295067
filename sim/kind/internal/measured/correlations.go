package measured

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"specgrid/internal/group"
	"specgrid/internal/text"
	"specgrid/sim/kind/internal/trend"
	"specgrid/sim/table"
)

const (
	scatterFigure = "correlations"
	fewestPairs   = 3
	// Ranks need their values in memory, so a correlation takes at most mostGraphs, and only so many numbers have one.
	mostGraphs, mostNumbers = 100_000, 30
	// Of the single cells only the first are listed, and a scatter plot shows mostDots.
	mostListed, mostDots = 24, 500
)

var correlationSheet = table.NewSheet("correlations", "first,second,count,spearman,ci_low,ci_high,mutual_information,model,n,parameters")

// pool is the graphs over which statistics are correlated: those of one cell, or the first of every cell.
type pool struct {
	*report
	cells [][]*gathered
	names []string
}

// row is empty for a pool of several cells.
func (p pool) row() table.Cell {
	if len(p.cells) > 1 {
		return table.Cell{}
	}
	return p.cells[0][0].cell.Cell
}

func (p pool) title() string {
	switch row := p.row(); {
	case p.ofNetworks():
		return "all networks"
	case len(p.cells) == 1:
		row.Parameters = p.cells[0][0].cell.written[0]
		return row.Title() + " n=" + strconv.Itoa(row.N)
	}
	return "all cells"
}

// associate returns every pair of numbers. The graphs of cell i end at ends[i] in their columns.
func (p pool) associate() (all []association, ends []int, err error) {
	columns, total := make([]column, len(p.names)), 0
	for _, statistics := range p.cells {
		count := slices.MaxFunc(statistics, func(a, b *gathered) int { return a.count - b.count }).count
		total += min(count, max(1, mostGraphs/len(p.cells)))
		ends = append(ends, total)
	}
	for i, name := range p.names {
		columns[i] = column{name: name, values: slices.Repeat([]float64{math.NaN()}, total)}
	}
	start := 0
	for i, statistics := range p.cells {
		for _, g := range statistics {
			noise := 0.0
			if g.statistic.Spectral && g.statistic.BuiltIn != "" && !p.ofNetworks() {
				noise = 1e-10
			}
			err := scan(g.series, g.statistic, min(g.count, ends[i]-start), p.results, func(index int, name string, x float64) {
				if k := slices.Index(p.names, name); k >= 0 {
					c := &columns[k]
					c.values[start+index], c.noise, c.approximate = x, noise, c.approximate || g.row.Approximate
				}
			})
			if err != nil {
				return nil, nil, err
			}
		}
		start = ends[i]
	}
	for j := range columns {
		columns[j].sort()
	}
	for i := range columns {
		for j := i + 1; j < len(columns); j++ {
			all = append(all, associate(&columns[i], &columns[j]))
		}
	}
	return all, ends, nil
}

func (a association) approximate() bool { return a.first.approximate || a.second.approximate }

func (p *report) pools() (pools []pool) {
	names := group.Distinct(p.summaries, func(s summary) string { return s.name })
	if len(names) > mostNumbers {
		p.note("Only the first %d statistics are correlated.", mostNumbers)
		names = names[:mostNumbers]
	}
	if len(names) < 2 {
		return nil
	}
	if len(p.cells) > 1 {
		pools = append(pools, pool{p, p.gathered, names})
	}
	for i, c := range p.cells {
		if c.replicates >= fewestPairs {
			pools = append(pools, pool{p, p.gathered[i : i+1], names})
		}
	}
	return pools
}

// addCorrelations reads the results of a pool again for each use, and so holds only one pool's at a time.
func (p *report) addCorrelations() error {
	pools := p.pools()
	table.AddSheet(p.tables, correlationSheet, pools, func(pool pool, emit func(table.Row)) error {
		all, _, err := pool.associate()
		for _, a := range all {
			row, cell := table.Row{}.Text(a.first.name, a.second.name).Int(a.count).Number(a.spearman).Interval(a.interval).Number(a.information), pool.row()
			if cell.Approximate = a.approximate(); len(pool.cells) > 1 {
				row = row.Text("").Number(math.NaN()).Text("")
			} else {
				row = row.Cell(cell)
			}
			emit(p.tables.End(row, cell))
		}
		return err
	})
	l := table.Listing{
		Title: "Correlations", Sheet: correlationSheet.Name, Labels: 3,
		Header: []string{"graphs of", "first", "second", "graphs", "Spearman", "95% interval", "mutual information"},
	}
	var figures []table.Figure
	for _, pool := range pools {
		figures = append(figures, table.Figure{Name: scatterFigure, Load: pool.draw})
	}
	var findings []string
	for _, pool := range pools {
		if len(l.Rows) >= mostListed {
			l.Notes = append(l.Notes, "The other cells are in correlations.csv.")
			break
		}
		all, _, err := pool.associate()
		if err != nil {
			return err
		}
		// Cells that differ in both statistics make a correlation that may hold in none of them.
		if len(pool.cells) == 1 || pool.ofNetworks() {
			findings = append(findings, pool.strongest(all)...)
		}
		for i, a := range all {
			l.Add(i == 0 && len(all) > 1, pool.title()+l.Mark(a.approximate()), a.first.name, a.second.name, strconv.Itoa(a.count),
				twoPlaces(a.spearman), text.Between(twoPlaces(a.interval.Low), twoPlaces(a.interval.High)), twoPlaces(a.information))
		}
	}
	p.tables.AddFindings(findings...)
	p.tables.AddListings(l)
	p.tables.Figures = append(p.tables.Figures, figures)
	return nil
}

func twoPlaces(x float64) string { return text.RoundedLike(x, 1, 3) }

func dots(i int) table.Style { return table.Style{Colour: i, Shape: i, Radius: 1.3} }

// draw adds a scatter plot for each pair. A few cells each get a colour.
func (p pool) draw(f *table.Figure) error {
	const mostColours = 6
	all, ends, err := p.associate()
	if err != nil {
		return err
	}
	f.Caption = fmt.Sprintf("Each pair of statistics over %s, with Spearman's correlation, its 95%% interval and the mutual information (MI) in nats.", p.title())
	coloured := len(p.cells) <= mostColours && !p.ofNetworks()
	if !coloured {
		f.Legend = []table.Key{{Label: p.title(), Style: dots(0)}}
	}
	for i := 0; i < len(p.cells) && coloured; i++ {
		f.Legend = append(f.Legend, table.Key{Label: pool{p.report, p.cells[i : i+1], nil}.title(), Style: dots(i)})
	}
	stride := (ends[len(ends)-1] + mostDots - 1) / mostDots
	if stride > 1 {
		f.Caption += fmt.Sprintf(" One graph in %d is drawn.", stride)
	}
	for _, a := range all {
		if math.IsNaN(a.spearman) {
			continue
		}
		lines := make([]table.Line, len(f.Legend))
		var xs, ys []float64
		for k := 0; k < len(a.first.values); k += stride {
			i := 0
			if coloured {
				i, _ = slices.BinarySearch(ends, k+1)
			}
			if x, y := a.first.values[k], a.second.values[k]; !math.IsNaN(x + y) {
				lines[i] = table.Line{Style: dots(i), X: append(lines[i].X, x), Y: append(lines[i].Y, y)}
				xs, ys = append(xs, x), append(ys, y)
			}
		}
		title := fmt.Sprintf("ρ = %s %s, MI = %s", twoPlaces(a.spearman), text.Between(twoPlaces(a.interval.Low), twoPlaces(a.interval.High)), twoPlaces(a.information))
		f.Panels = append(f.Panels, table.Panel{Title: title, X: trend.Axis(a.first.name, xs), Y: trend.Axis(a.second.name, ys), Lines: lines})
		if a.approximate() && !slices.Contains(f.Notices, table.Approximate) {
			f.Notices = append(f.Notices, table.Approximate)
		}
	}
	return nil
}
