package fitted

import (
	"math"

	"specgrid/sim"
	"specgrid/sim/table"
)

// Scan visits the successful results of a cell below count. A GraphFit is valid only during its visit.
func (c PlannedCell) Scan(r sim.Results, count int, visit func(index int, o *GraphFit)) error {
	o := c.NewGraphFit()
	return r.Scan(c.Series.Key, count, func(index int, result sim.Result) error {
		if result.Failure != "" {
			return nil
		}
		err := c.Decode(result.Values, o)
		if err == nil {
			visit(index, o)
		}
		return err
	})
}

// Gathered is a cell as it stands in the tables, with the number of its replicates that count.
type Gathered struct {
	PlannedCell
	Row   table.Cell
	Count int
	// Repeated is as in Tallied.
	Repeated bool
}

// Gather is Plan.Gather for the fits of cells[i].
func Gather(p *sim.Plan, t *table.Tables, cells []PlannedCell, i int, r sim.Results, visit func(*GraphFit)) (g Gathered, complete bool, err error) {
	g = Gathered{PlannedCell: cells[i], Row: p.Row(i)}
	o := g.NewGraphFit()
	g.Count, complete, err = p.Gather(t, i, r, func(values []float64) error {
		err := g.Decode(values, o)
		if err == nil {
			visit(o)
		}
		return err
	})
	return g, complete, err
}

// AddReplicates adds the sheet with each graph's fit. It reads the results as it is written, and keeps none.
func AddReplicates(t *table.Tables, cells []Gathered, r sim.Results) {
	table.AddSheet(t, table.Replicates, cells, func(c Gathered, emit func(table.Row)) error {
		var row table.Row
		return c.Scan(r, c.Count, func(index int, o *GraphFit) {
			c.eachEstimate(o, func(e estimate) {
				row = row[:0].Cell(c.Row).Int(index).Text(e.criterion, e.model, e.parameter).Number(e.value, e.Distance).
					Interval(e.interval).Number(e.Probability, e.PValue).Text(c.Row.Group, c.Row.Spectrum()).Bool(c.Repeated)
				emit(row)
			})
		})
	})
}

// estimate is one searched parameter of the selected candidate, or the candidate alone if it searches none.
type estimate struct {
	*Fit
	criterion, model, parameter string
	value                       float64
	interval                    table.Interval
}

func (s *Setup) eachEstimate(o *GraphFit, visit func(estimate)) {
	for i, criterion := range s.Criteria {
		f, candidate := o.Verdicts[i].Best(), &s.Candidates[o.Verdicts[i].Selected]
		if len(candidate.Axes) == 0 {
			visit(estimate{f, criterion, candidate.Label(), "", math.NaN(), table.NoInterval})
		}
		for a, axis := range candidate.Axes {
			visit(estimate{f, criterion, candidate.Label(), axis.Name, f.Estimates[a], table.Interval{Low: f.Low[a], High: f.High[a]}})
		}
	}
}

func (s *Setup) explain(values []float64) (columns []string, rows []table.Row) {
	if o := s.NewGraphFit(); s.Decode(values, o) == nil {
		s.eachEstimate(o, func(e estimate) {
			rows = append(rows, table.Row{}.Text(e.criterion, e.model, e.parameter).Number(e.value, e.Distance))
		})
	}
	return []string{"criterion", "selected", "parameter", "estimate", "distance"}, rows
}
