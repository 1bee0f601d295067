package spectra

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/statistic"
	"specgrid/sim/study"
	"specgrid/sim/table"
	"specgrid/spectral/dimension"
	"specgrid/spectral/graph"
)

// DimensionKind measures the spectral dimension of each network. Its Options are the cutoff.
var DimensionKind = &sim.Kind{
	Kind: study.Kind{
		Name: "dimension", CommandOnly: true, OnlyStatistics: true, Loading: study.Loading{Independent: true},
		NewOptions: func() any { return new(float64(dimension.DefaultCutoff)) },
		Keys: append(slices.Clone(study.Networks),
			study.NumberKey("cutoff", "The share of the eigenvalues that is fitted, and at least 10 of them. The default is 0.01.", func(s *design.Study, x float64) error {
				s.Options = &x
				return dimension.CheckCutoff(x)
			})),
		Finish: func(p *study.Parser) { p.Study.Matrix = graph.NormalizedLaplacian },
	},
	Plan: planDimensions,
}

// noDimension lists the faults of a graph, as opposed to those of the computation.
var noDimension = []error{dimension.ErrTooSmall, dimension.ErrFlat, dimension.ErrUnresolved}

// The places in a result. Its head is followed by the shares of the fitted points, and then by their eigenvalues.
const (
	// faultAt holds an index of noDimension, or -1. After a fault only verticesAt follows.
	faultAt = iota
	verticesAt
	dimensionAt
	cutoffAt
	// The fitted line has these eigenvalues at the first point and at the cutoff.
	lineStartAt
	lineEndAt
	headWidth
)

func planDimensions(p *sim.Plan) (sim.Tabulator, error) {
	cutoff := *p.Study.Options.(*float64)
	return planCells(p, func(s *sim.Series) *sim.Series {
		s.Identity.Result, s.Source.NoSpectrum, s.Cost = "dimension and its fit", true, statistic.Dimension.Cost
		s.Width, s.MaxWidth, s.Valid = verticesAt+1, math.MaxInt32, nil
		s.Analyse = func(t *sim.Task) sim.Analysis {
			return func(d sim.Draw) ([]float64, error) {
				r, err := dimension.Below(t.Context, d.Graph, cutoff)
				fault := slices.IndexFunc(noDimension, func(e error) bool { return errors.Is(err, e) })
				values := []float64{float64(fault), float64(r.Vertices)}
				if fault >= 0 {
					return values, nil
				} else if err != nil {
					return nil, sim.Failed(err)
				}
				return slices.Concat(values, []float64{r.Dimension, r.Cutoff, r.Fitted(r.Shares[0]), r.Fitted(r.Cutoff)}, r.Shares, r.Eigenvalues), nil
			}
		}
		return p.AddTogether([]*sim.Series{s})[0]
	})
}

// Dimension is that of one network. Its JSON is a line of the command dimension.
type Dimension struct {
	design.Heading
	VerticesUsed int     `json:"vertices_used"`
	Approximate  bool    `json:"approximate"`
	Dimension    float64 `json:"dimension"`
	Cutoff       float64 `json:"cutoff"`

	line, shares, eigenvalues []float64
}

// Dimensions returns the results of a plan of DimensionKind. The errors name the networks that have no dimension, and
// those whose computation failed.
func Dimensions(p *sim.Plan, r sim.Results) (all []Dimension, unsuitable, failed error) {
	failed = eachResult(p, r, func(c *design.Cell, values []float64) {
		vertices := int(values[verticesAt])
		if fault := int(values[faultAt]); fault >= 0 {
			unsuitable = errors.Join(unsuitable, fmt.Errorf("%s: the largest component has %d vertices: %w", c.Network.Name, vertices, noDimension[fault]))
			return
		}
		points := values[headWidth:]
		all = append(all, Dimension{c.Heading(), vertices, vertices > dimension.ExactLimit, values[dimensionAt], values[cutoffAt],
			values[lineStartAt : lineEndAt+1], points[:len(points)/2], points[len(points)/2:]})
	})
	return all, unsuitable, failed
}

// DimensionFigure marks the sampled eigenvalues of each network, and draws the line that was fitted to them.
func DimensionFigure(all []Dimension) table.Figure {
	var f table.Figure
	panel := table.Panel{Title: "Lowest eigenvalues of the normalized Laplacian"}
	var shares, values []float64
	for i, d := range all {
		line := table.Line{Style: table.Plain(i), X: []float64{d.shares[0], d.Cutoff}, Y: d.line}
		marks := table.Line{Style: table.Style{Colour: i, Shape: i, Radius: 1}, X: d.shares, Y: d.eigenvalues}
		panel.Lines = append(panel.Lines, marks, line)
		shares, values = append(shares, line.X...), append(append(values, line.Y...), marks.Y...)
		f.Legend = append(f.Legend, table.Key{Label: fmt.Sprintf("d = %.2f, %s", d.Dimension, d.File), Style: table.Marked(i)})
		if d.Approximate {
			f.Notices = []string{fmt.Sprintf("Above %d vertices the eigenvalues are approximate.", dimension.ExactLimit)}
		}
	}
	panel.X = table.Axis{Label: "rank / vertices", Log: true}.Around(shares, 0.04)
	panel.Y = table.Axis{Label: "eigenvalue", Log: true}.Around(values, 0.04)
	f.Panels = []table.Panel{panel}
	return f
}
