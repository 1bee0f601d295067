package cohort

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"specgrid/internal/group"
	"specgrid/internal/text"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/participants"
	"specgrid/sim/sample"
	"specgrid/sim/table"
	"specgrid/spectral"
	"specgrid/spectral/pairwise"
)

// mostDistances is the most networks whose matrix is written unasked. It takes 80 MB.
const mostDistances = 2000

// Lists names the sheets that `compare` prints as JSON.
var Lists = []string{
	"comparisons", "features", "contrasts", "group-means", "pairs", "sweep", "regions", "positions", "silhouettes", "paired-correlations", "autocorrelations",
}

// results reads what is stored of a cohort into its tables.
type results struct {
	*cohort
	t      *table.Tables
	stored sim.Results
	// spectra are unscaled, and those of the middle cut. They and sample are nil until all are stored.
	spectra     [][]float64
	sample      *sample.Sample
	approximate bool
	// repeated says that some subject has several networks.
	repeated bool
	// findings has one for each test of any sort.
	findings []finding
	// counted holds the series that are in the tables' totals. err gathers the errors of reading.
	counted map[*sim.Series]bool
	err     error
}

func (c *cohort) tabulate(ctx context.Context, t *table.Tables, stored sim.Results) error {
	collect(pairwise.Bytes(len(c.Study.Cells)))
	r := &results{cohort: c, t: t, stored: stored, counted: map[*sim.Series]bool{}}
	r.approximate = slices.ContainsFunc(c.Study.Cells, func(c design.Cell) bool { return c.Approximate })
	r.repeated = len(c.bySubject(c.Subjects.Complete())) < len(c.owners)
	for i, s := range c.SeriesOf {
		if _, _, err := c.Gather(t, i, stored, func([]float64) error { return nil }); err != nil {
			return err
		}
		r.counted[s] = true
	}
	for _, at := range c.cuts {
		if spectra := r.each(at.spectra); at == c.middle() && spectra != nil {
			r.spectra, r.sample = spectra, sample.New(spectra, c.Study.Matrix, c.Study.Scale)
		}
	}
	a := r.atlas()
	t.Notes = append(t.Notes, c.Subjects.Notes...)
	r.noteNetworks()
	outcomes := r.addComparisons(a)
	groupings := r.groupings(a)
	r.addGroups(groupings, a)
	r.addFeatures(outcomes)
	r.addSweeps(outcomes)
	r.addRegions()
	r.addCorrelations(ctx)
	r.addAutocorrelations(ctx)
	r.addFindings()
	r.addOutliers(a)
	r.addClusters(groupings, a)
	r.addPositions(groupings, a)
	r.addDistances()
	return r.err
}

// whole returns the values of a series, joined, or nil if any are missing.
func (r *results) whole(s *sim.Series) (values []float64) {
	first := !r.counted[s]
	if r.counted[s] = true; first {
		r.t.Wanted += s.Limit()
	}
	r.err = errors.Join(r.err, r.stored.Scan(s.Key, s.Limit(), func(index int, result sim.Result) error {
		if values = append(values, result.Values...); !first {
			return nil
		}
		if r.t.Stored++; result.Failure != "" {
			r.t.Failures = append(r.t.Failures, table.Failure{Cell: s.Row(), Replicate: index, Message: result.Failure})
		}
		return nil
	}))
	if len(values) < s.Limit()*s.Width {
		return nil
	}
	return values
}

// each returns the values of each series, or nil if any are missing.
func (r *results) each(series []*sim.Series) (all [][]float64) {
	for _, s := range series {
		if values := r.whole(s); values != nil {
			all = append(all, values)
		}
	}
	if len(all) < len(series) {
		return nil
	}
	return all
}

func (r *results) end(row table.Row) table.Row {
	return r.t.End(row, table.Cell{Approximate: r.approximate})
}

func (r *results) note(format string, args ...any) {
	r.t.Notes = append(r.t.Notes, fmt.Sprintf(format, args...))
}

func (r *results) noteNetworks() {
	if r.approximate {
		r.note(table.Approximate)
	}
	if all := r.Subjects.Complete(); r.repeated {
		r.note("The %d networks belong to %s, by %s. Tests take each subject as one independent unit.",
			len(all), text.Count(len(r.bySubject(all)), "subject"), cmp.Or(r.Subjects.OwnersBy, "their names"))
	}
	if r.Study.Scale == spectral.ByDegree {
		r.note("The scale is degree: the distances and densities are those of each spectrum divided by its root mean square. The features are not scaled.")
	}
	if r.Study.Files.Sweep != nil {
		r.note("The map, the clusters, the mean densities and the distances are those%s, the middle of the sweep.", r.middle())
	}
	incomplete := slices.DeleteFunc(slices.Clone(r.middle().cells), func(c design.Cell) bool { return c.Network.Weight == nil && 2*c.Network.Edges == c.N*(c.N-1) })
	if complete := len(r.owners) - len(incomplete); complete > len(incomplete) {
		r.note("Without their weights, %d of the %d networks are complete graphs, which a test cannot tell apart. Keep the weights, or set a density or a threshold.", complete, len(r.owners))
	}
	var twins []string
	for _, alike := range group.Split(r.middle().cells, func(c design.Cell) sim.Key { return c.Network.Hash }) {
		if len(alike) > 1 {
			twins = append(twins, "("+text.Some(participants.Names(alike))+")")
		}
	}
	if twins != nil {
		r.note("Some networks are the same graph, and each counts: %s.", text.First(20, twins))
	}
}

func (r *results) addDistances() {
	sheet, names := table.Distances, participants.Names(r.Study.Cells)
	wanted := len(names) <= mostDistances
	if r.Distances != nil {
		wanted = *r.Distances
	} else if !wanted {
		r.note("distances.csv is left out, as there are more than %d networks. Setting distances to true writes it.", mostDistances)
	}
	if wanted && r.sample != nil {
		sheet.Rows = func(emit func(table.Row)) error {
			row := table.Row{}.Text(names...)
			emit(row)
			for i, name := range names {
				row = row[:0].Text(name)
				for j := range names {
					row = row.Number(r.sample.Distance(i, j))
				}
				emit(row)
			}
			return nil
		}
	}
	r.t.Sheets = append(r.t.Sheets, sheet)
}
