package wild_test

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"specgrid/sim/sample"
	"specgrid/spectral/eigen"
	"specgrid/spectral/graph"
	"specgrid/spectral/graph/format"
	"specgrid/spectral/pairwise"
	"specgrid/spectral/regions"
	"specgrid/spectral/wild"
)

const shared = "../../../shared"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readRows(t *testing.T, path string) (rows []map[string]string) {
	text, err := os.ReadFile(filepath.Join(shared, path))
	if os.IsNotExist(err) {
		t.Skip("the shared cohorts are absent")
	}
	records := must(csv.NewReader(strings.NewReader(string(text))).ReadAll())
	for _, record := range records[1:] {
		row := map[string]string{}
		for k, name := range records[0] {
			row[name] = record[k]
		}
		rows = append(rows, row)
	}
	return rows
}

type cohort struct {
	rows      []map[string]string
	graphs    []*graph.Graph
	distances *pairwise.Matrix
}

var cohorts = map[string]*cohort{}

func load(t *testing.T, name, options string) *cohort {
	if c := cohorts[name+options]; c != nil {
		return c
	}
	c, o := &cohort{rows: readRows(t, "cohorts/"+name+"-participants.csv")}, format.Options{Weights: "keep"}
	if strings.Contains(options, "ignore") {
		o.Weights = "ignore"
	}
	if _, density, found := strings.Cut(options, "density="); found {
		o.Density = new(must(strconv.ParseFloat(density, 64)))
	}
	var spectra [][]float64
	for _, row := range c.rows {
		file := map[string]string{"mice": row["participant_id"] + "_ses-1_dti.edgelist.gz", "adhd": row["id"] + ".csv", "voles": "sub-" + row["id"] + "_ses-" + row["Session"] + ".csv"}[name]
		g := must(format.ReadFile(filepath.Join(shared, "cohorts", name, file), o))[0].Graph
		c.graphs, spectra = append(c.graphs, g), append(spectra, make([]float64, g.N))
	}
	if err := new(eigen.Solver).Spectra(c.graphs, graph.Adjacency, spectra); err != nil {
		t.Fatal(err)
	}
	c.distances, cohorts[name+options] = sample.New(spectra, graph.Adjacency, "").Distances(), c
	return c
}

func (c *cohort) variables(names []string) (all []wild.Variable) {
	for _, name := range names {
		v := wild.Variable{Name: name}
		for _, row := range c.rows {
			value, err := strconv.ParseFloat(row[name], 64)
			if err != nil {
				if !slices.Contains(v.Levels, row[name]) {
					v.Levels = append(v.Levels, row[name])
				}
				value = float64(slices.Index(v.Levels, row[name]))
			}
			v.Values = append(v.Values, value)
		}
		all = append(all, v)
	}
	return all
}

func match(t *testing.T, row map[string]string, column string, got, tolerance float64) {
	t.Helper()
	if want := must(strconv.ParseFloat(row[column], 64)); !(math.Abs(got-want) <= tolerance*max(1, want)) {
		t.Errorf("%s is %.9g in %v", column, got, row)
	}
}

func TestReferenceCohorts(t *testing.T) {
	for _, row := range append(readRows(t, "reference/wild.csv"), readRows(t, "reference/cohort.csv")...) {
		c := load(t, row["cohort"], strings.TrimPrefix(row["options"], "weights=keep"))
		m := wild.Model{Term: c.variables(strings.Split(row["term"], ":")), Adjust: c.variables(strings.Fields(row["adjust"]))}
		if row["cohort"] == "voles" {
			for _, id := range c.variables([]string{"id"})[0].Values {
				m.Subjects = append(m.Subjects, int(id))
			}
		}
		models := []wild.Model{m}
		if row["within"] != "" {
			m.Within = &c.variables([]string{row["within"]})[0]
			models = append(models, m)
		}
		for _, m := range models {
			d := must(wild.NewDesign(m))
			draws := d.Draws(1, 9999)
			r := wild.NewTest(d, c.distances, nil).Run(draws)
			match(t, row, "r_squared", r.RSquared, 1e-6)
			match(t, row, "pseudo_f", r.PseudoF, 1e-6)
			if row["statistic"] != "" {
				match(t, row, "subjects", float64(d.Subjects), 0)
				match(t, row, "statistic", r.Distance, 1e-6)
				match(t, row, "p_distance", draws.PValues(r).Distance, 0.02)
			}
		}
		if outliers := wild.Outliers(c.distances); len(outliers) > 1 {
			t.Errorf("%s has the outliers %v", row["cohort"], outliers)
		}
	}
}

func TestReferenceRegions(t *testing.T) {
	c := load(t, "mice", "")
	term, features := wild.Variable{Levels: []string{"B6", "BTBR"}}, make([][]float64, 4*c.graphs[0].N)
	for i, row := range c.rows {
		if level := slices.Index(term.Levels, row["genotype"]); level >= 0 {
			term.Values = append(term.Values, float64(level))
			for f, value := range regions.Features(c.graphs[i]) {
				features[f] = append(features[f], value)
			}
		}
	}
	d := must(wild.NewDesign(wild.Model{Term: []wild.Variable{term}}))
	var largest []float64
	for four := range slices.Chunk(wild.NewTest(d, nil, features).Observe().Features, 4) {
		largest = append(largest, floats.Max(four))
	}
	first := regions.Features(c.graphs[0])
	for _, row := range readRows(t, "reference/regions.csv") {
		v := must(strconv.Atoi(row["region"]))
		for k, name := range regions.Names {
			match(t, row, name, first[4*v+k], 1e-6)
		}
		match(t, row, "statistic", largest[v], 1e-6)
		match(t, row, "rank", float64(floats.Count(func(s float64) bool { return s >= largest[v] }, largest)), 0)
	}
}

// One strain of the mice lies apart, and a small group often has none of it.
func TestSixRandomMiceDifferInSpreadOnlyByChance(t *testing.T) {
	const trials = 500
	mice, random, rejected := load(t, "mice", ""), rand.New(rand.NewPCG(3, 4)), 0
	for range trials {
		term := wild.Variable{Levels: []string{"others", "six"}, Values: make([]float64, len(mice.rows))}
		for _, i := range random.Perm(len(mice.rows))[:6] {
			term.Values[i] = 1
		}
		d := must(wild.NewDesign(wild.Model{Term: []wild.Variable{term}}))
		if draws := d.Draws(random.Uint64(), 199); draws.PValues(wild.NewTest(d, mice.distances, nil).Run(draws)).Spread <= 0.05 {
			rejected++
		}
	}
	if rejected > 0.07*trials {
		t.Errorf("%d of %d are rejected", rejected, trials)
	}
}
