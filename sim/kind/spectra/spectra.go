// Package spectra holds the kinds of study behind the commands spectrum, distance and dimension. They have no tables,
// and no study file can ask for them: a statistics or a cohort study gives the same numbers.
package spectra

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/study"
	"specgrid/sim/table"
	"specgrid/spectral"
	"specgrid/spectral/graph"
)

// Kind takes the spectrum of each network.
var Kind = &sim.Kind{
	Kind: study.Kind{
		Name: "spectrum", CommandOnly: true, Loading: study.Loading{Independent: true},
		Keys: slices.Concat(study.Fields{study.Seed, study.Matrix, study.Spectrum, study.Scale}, study.Networks),
	},
	Plan: func(p *sim.Plan) (sim.Tabulator, error) {
		return planCells(p, func(s *sim.Series) *sim.Series { return s })
	},
}

// planCells gives each network the series that adapt makes of that of its spectrum.
func planCells(p *sim.Plan, adapt func(*sim.Series) *sim.Series) (sim.Tabulator, error) {
	for i := range p.Study.Cells {
		s, err := p.NewCell(&p.Study.Cells[i])
		if err != nil {
			return nil, err
		}
		p.AddCell(adapt(s))
	}
	return func(context.Context, *table.Tables, sim.Results) error { return nil }, nil
}

// eachResult visits the result of each network that has one, and names the others in its error.
func eachResult(p *sim.Plan, r sim.Results, visit func(c *design.Cell, values []float64)) error {
	var problems []error
	for i, s := range p.SeriesOf {
		c := &p.Study.Cells[i]
		problems = append(problems, r.Scan(s.Key, 1, func(_ int, result sim.Result) error {
			if result.Failure != "" {
				return fmt.Errorf("%s: %s", c.Network.Name, result.Failure)
			}
			visit(c, slices.Clone(result.Values))
			return nil
		}))
	}
	return errors.Join(problems...)
}

// Spectrum is that of one network. Its JSON is a line of the command spectrum.
type Spectrum struct {
	design.Heading
	Matrix      graph.Matrix `json:"matrix"`
	Approximate bool         `json:"approximate"`
	// Scale is that of the entropy and of the distances.
	Scale spectral.Scaling `json:"scale"`
	// Entropy is set by SetEntropies.
	Entropy float64 `json:"entropy"`
	// Eigenvalues ascend, and are not scaled.
	Eigenvalues []float64 `json:"eigenvalues"`
}

// Spectra returns the results of a plan of Kind. Its error names the networks that have none.
func Spectra(p *sim.Plan, r sim.Results) (all []Spectrum, err error) {
	err = eachResult(p, r, func(c *design.Cell, values []float64) {
		all = append(all, Spectrum{Heading: c.Heading(), Matrix: p.Study.Matrix, Approximate: c.Approximate,
			Scale: cmp.Or(p.Study.Scale, spectral.ByVertices), Eigenvalues: values})
	})
	return all, err
}

// scaled returns the eigenvalues in the form in which spectra are compared.
func (s *Spectrum) scaled() []float64 {
	return s.Scale.Apply(s.Matrix, s.Eigenvalues)
}

// SetEntropies sets the entropy of each spectrum's density.
func SetEntropies(all []Spectrum, threads int) {
	var running sync.WaitGroup
	for some := range slices.Chunk(all, len(all)/threads+1) {
		running.Go(func() {
			var density spectral.Density
			for i := range some {
				scaled := some[i].scaled()
				density.Smooth(scaled, nil, spectral.Bandwidth(scaled))
				some[i].Entropy = density.Entropy()
			}
		})
	}
	running.Wait()
}

// DensityFigure shows the densities of one spectrum or more.
func DensityFigure(all []Spectrum) (f table.Figure) {
	var curves []table.Curve
	for i := range all {
		x, y := spectral.Estimate(all[i].scaled()).Outline()
		curves = append(curves, table.Curve{Name: all[i].File, X: x, Y: y})
	}
	panel := table.DensityPanel("Spectral density", curves, table.Plain, math.Inf(1))
	f.Panels = []table.Panel{panel}
	for i, c := range curves {
		f.Legend = append(f.Legend, table.Key{Label: c.Name, Style: table.Plain(i)})
		if len(c.X) > 0 && (c.X[0] < panel.X.Low || c.X[len(c.X)-1] > panel.X.High) {
			f.Notices = []string{table.BulkOnly}
		}
	}
	return f
}
