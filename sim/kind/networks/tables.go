package networks

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/fitted"
	"specgrid/sim/network"
	"specgrid/sim/table"
	"specgrid/spectral/graph"
)

// Result is what one network gave under one criterion. Its JSON is a line of `fit --json` and of `run --json`.
type Result struct {
	Table string `json:"table"`
	network.Graph
	Matrix      graph.Matrix `json:"matrix"`
	Criterion   string       `json:"criterion"`
	Approximate bool         `json:"approximate"`
	Selected    string       `json:"selected"`
	PValue      float64      `json:"p_value"`
	AnyFits     bool         `json:"any_fits"`
	Models      []ModelFit   `json:"models"`

	cell table.Cell
}

// ModelFit is the best fit of one candidate.
type ModelFit struct {
	Model string `json:"model"`
	// Parameters holds the fixed and the estimated ones.
	Parameters map[string]float64 `json:"parameters"`
	Distance   float64            `json:"distance"`
	PValue     float64            `json:"p_value"`
	Rejected   bool               `json:"rejected"`
	OnEdge     bool               `json:"on_edge"`
	// Probability and Intervals come from the likelihood criterion.
	Probability *float64              `json:"probability,omitempty"`
	Intervals   map[string][2]float64 `json:"intervals,omitempty"`

	selected    bool
	probability float64
	fixed       string
	estimates   []estimate
}

type estimate struct {
	name     string
	value    float64
	interval table.Interval
	// onEdge says that value is an end of the range searched.
	onEdge bool
}

func newModelFit(c design.Candidate, f *fitted.Fit, level float64) ModelFit {
	m := ModelFit{Model: c.Model, Parameters: map[string]float64{}, Distance: f.Distance, PValue: f.PValue, Rejected: f.PValue <= level, probability: f.Probability}
	var fixed []string
	for _, name := range slices.Sorted(maps.Keys(c.Fixed)) {
		m.Parameters[name], fixed = c.Fixed[name][0], append(fixed, name+"="+strconv.FormatFloat(c.Fixed[name][0], 'g', -1, 64))
	}
	if m.fixed = strings.Join(fixed, " "); !math.IsNaN(f.Probability) {
		m.Probability, m.Intervals = new(f.Probability), map[string][2]float64{}
	}
	for a, axis := range c.Axes {
		value := f.Estimates[a]
		e := estimate{axis.Name, value, table.Interval{Low: f.Low[a], High: f.High[a]}, value == axis.Values[0] || value == axis.Values[len(axis.Values)-1]}
		m.Parameters[e.name], m.OnEdge, m.estimates = value, m.OnEdge || e.onEdge, append(m.estimates, e)
		if m.Intervals != nil {
			m.Intervals[e.name] = [2]float64{f.Low[a], f.High[a]}
		}
	}
	return m
}

// resultsOf returns the results of the study's cell i, one for each criterion.
func resultsOf(p *sim.Plan, i int, c fitted.Cell, o *fitted.Outcome) (results []Result) {
	n, cell := p.Study.Cells[i].Network, p.Row(i)
	for criterion, v := range o.Verdicts {
		r := Result{
			Table: "networks", Graph: network.Graph{File: n.Name, Format: n.Format, Vertices: c.N, Edges: n.Edges, Notes: append([]string{}, n.Notes...)},
			Matrix: c.Matrix, Criterion: c.Criteria[criterion], Approximate: cell.Approximate,
			Selected: c.Candidates[v.Selected].Model, PValue: v.Best().PValue, cell: cell,
		}
		for k, candidate := range c.Candidates {
			m := newModelFit(candidate, &v.Fits[k], c.Level)
			m.selected = k == v.Selected
			r.Models, r.AnyFits = append(r.Models, m), r.AnyFits || !m.Rejected
		}
		results = append(results, r)
	}
	return results
}

// tabulate keeps only the fits in memory. The curves, which are most of a result, are read again when they are wanted.
func tabulate(p *sim.Plan, cells []fitted.Cell, t *table.Tables, r sim.Results) error {
	var gathered []fitted.Gathered
	var all []Result
	var figures []table.Figure
	for i, c := range cells {
		if n := p.Study.Cells[i].Network; len(n.Notes) > 0 {
			t.Notes = append(t.Notes, n.Name+": "+strings.Join(n.Notes, "; "))
		}
		g, _, err := fitted.Gather(p, t, cells, i, r, func(o *fitted.Outcome) {
			results := resultsOf(p, i, c, o)
			all, t.Details, figures = append(all, results...), append(t.Details, details(results)), append(figures, figuresOf(c, results, r)...)
		})
		if err != nil {
			return err
		}
		gathered = append(gathered, g)
	}
	fitted.AddReplicates(t, gathered, r)
	table.AddSheet(t, table.Density, gathered, func(c fitted.Gathered, emit func(table.Row)) error {
		return c.Scan(r, 1, func(_ int, o *fitted.Outcome) { t.EmitCurves(c.Row, curvesOf(c.Cell, o), emit) })
	})
	sheet := table.NewSheet("fits", "network,n,edges,criterion,candidate,selected,parameter,estimate,ci_low,ci_high,on_edge,fixed,distance,probability,p_value,rejected")
	table.AddSheet(t, sheet, all, func(r Result, emit func(table.Row)) error {
		for _, m := range r.Models {
			estimates := m.estimates
			if len(estimates) == 0 {
				estimates = []estimate{{value: math.NaN(), interval: table.NoInterval}}
			}
			for _, e := range estimates {
				emit(t.End(table.Row{}.Text(r.File).Int(r.Vertices, r.Edges).Text(r.Criterion, m.Model).Bool(m.selected).Text(e.name).Number(e.value).
					Interval(e.interval).Bool(e.onEdge).Text(m.fixed).Number(m.Distance, m.probability, m.PValue).Bool(m.Rejected), r.cell))
			}
		}
		return nil
	})
	t.AddListings(overviews(all)...)
	t.Figures = append(t.Figures, figures)
	for i := range all {
		t.Objects = append(t.Objects, &all[i])
	}
	return nil
}

// curvesOf returns the density of the network, and then that of each candidate's best fit under the first criterion.
func curvesOf(c fitted.Cell, o *fitted.Outcome) []table.Curve {
	curves := []table.Curve{{Name: "observed", X: curve(o, 0), Y: curve(o, 1)}}
	for k, candidate := range c.Candidates {
		curves = append(curves, table.Curve{Name: candidate.Model, X: curve(o, 0), Y: curve(o, 2+k)})
	}
	return curves
}
