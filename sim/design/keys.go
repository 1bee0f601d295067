package design

import (
	"math"
	"slices"

	"specgrid/internal/document"
	"specgrid/spectral"
	"specgrid/spectral/graph"
)

const (
	// DefaultCriterion is the criterion of a study or fit that names none.
	DefaultCriterion = "l1-cdf"
	// Likelihood names the synthetic likelihood, the one criterion that is not a distance between spectra.
	Likelihood = "likelihood"
	// DefaultLevel is the level of the goodness-of-fit test where a study sets none.
	DefaultLevel = 0.05

	defaultGraphs    = 50
	defaultResamples = 99
	// likelihoodGraphs is the fewest graphs a point from which the likelihood's covariance can be estimated.
	likelihoodGraphs = 20
)

// Criteria lists the names of all criteria.
func Criteria() (names []string) {
	for _, c := range spectral.Criteria() {
		names = append(names, c.Name)
	}
	return append(names, Likelihood)
}

var (
	searches = []string{"full", "adaptive"}
	spectra  = []string{"exact", "lanczos"}

	referenceKeys = Fields{
		{Name: "graphs", Required: true, Doc: "Simulated graphs at each point of a search. The default is 50.", Schema: whole(1, maxReferenceGraphs)},
	}
	precisionKeys = Fields{
		{Name: "width", Required: true, Doc: "A cell stops once its 95% intervals are this narrow.", Schema: ref("number")},
		{Name: "max", Required: true, Doc: "The most replicates in a cell.", Schema: whole(1, maxReplicates)},
	}
	testKeys = Fields{
		{Name: "resamples", Doc: "Bootstrap graphs for each test. The default is 99.", Schema: whole(1, maxResamples)},
		{Name: "level", Doc: "Significance level. The default is 0.05.", Schema: ref("number")},
	}
)

// commonKeys belong to every kind of study.
var commonKeys = Fields{
	{Name: "name", Doc: "Title of the study. The default is the file's name.", Schema: Text,
		Read: func(p *Parser, v document.Value) { p.Study.Name = v.Label() }},
	{Name: "seed", Doc: "Seed of every random stream. The default is 1.", Schema: whole(0, math.MaxUint64),
		Read: func(p *Parser, v document.Value) { p.Study.Seed = readWhole(v, 0, math.MaxUint64) }},
	{Name: "matrix", Doc: "The matrix whose eigenvalues are taken. The default is adjacency.", Schema: Enum(graph.Matrices()...),
		Read: func(p *Parser, v document.Value) { p.Study.Matrix = document.Choice(v, graph.Matrices()...) }},
	{Name: "reference", Schema: referenceKeys.object(), Read: func(p *Parser, v document.Value) {
		graphs := v.Mapping("{graphs: 50}").Allow(referenceKeys.names()...).Require("graphs", "50")
		p.Graphs = int(readWhole(graphs, 1, maxReferenceGraphs))
	}},
	{Name: "criteria", Doc: "How spectra are compared. The default is l1-cdf.", Schema: OneOrList(Enum(Criteria()...)), Read: (*Parser).readCriteria},
	Spectrum,
}

// Keys that several kinds of study have.
var (
	// An entry may override Search and Spectrum, but a mistake at the top level is still a mistake.
	Search = &Key{Name: "search", Doc: "full simulates every point of a range; adaptive interpolates between fewer.", Schema: Enum(searches...),
		Read: func(_ *Parser, v document.Value) { document.Choice(v, searches...) }}
	Spectrum = &Key{Name: "spectrum", Doc: "exact eigenvalues, or a Lanczos approximation for large graphs.", Schema: Enum(spectra...),
		Read: func(_ *Parser, v document.Value) { document.Choice(v, spectra...) }}
	Replicates = &Key{Name: "replicates", Doc: "Graphs in each cell.", Schema: whole(1, maxReplicates),
		Read: func(p *Parser, v document.Value) {
			if v.IsMapping() {
				v.Fail("a %s study has no interval to narrow; give a number", p.kind.Name)
			}
			p.replicates = int(readWhole(v, 1, maxReplicates))
		}}
	// Precision is Replicates for a kind whose cells can stop once their intervals are narrow enough.
	Precision = &Key{Name: "replicates", Doc: "Or a target width of the 95% intervals, with a cap.",
		Schema: precisionKeys.object(), Read: (*Parser).readPrecision}
	Penalty = &Key{Name: "penalty", Doc: "Added to a distance for each searched parameter when models are compared.", Schema: ref("number"),
		Read: func(p *Parser, v document.Value) {
			if p.Study.Penalty = readNumber(v, 0); p.Study.Penalty < 0 {
				v.Fail("a negative penalty would favour more parameters; give 0 or more")
			}
		}}
	Test = &Key{Name: "test", Doc: "Adds a goodness-of-fit test of each graph.", Schema: anyOf(boolean, testKeys.object()), Read: (*Parser).readTest}
)

// SpectrumMethod returns the top-level Spectrum, or "" if it was left out.
func (p *Parser) SpectrumMethod() string {
	return document.Choice(p.Top.Get(Spectrum.Name), spectra...)
}

// ReadChoices reads a list of distinct names among options.
func ReadChoices(list document.Value, options []string) (names []string) {
	for _, item := range list.Items() {
		name := document.Choice(item, options...)
		if slices.Contains(names, name) {
			item.Fail("%s is listed twice; remove one", name)
		}
		names = append(names, name)
	}
	return names
}

func (p *Parser) readCriteria(list document.Value) {
	p.Study.Criteria = ReadChoices(list, Criteria())
	if slices.Contains(p.Study.Criteria, Likelihood) && p.Graphs < likelihoodGraphs {
		p.Top.Get("reference").Fail("likelihood needs at least %d graphs a point; raise graphs from %d", likelihoodGraphs, p.Graphs)
	}
}

func (p *Parser) readTest(v document.Value) {
	if !v.IsMapping() && !v.Boolean() {
		return
	}
	test := &Bootstrap{Resamples: defaultResamples, Level: DefaultLevel}
	p.Study.Test = test
	if !v.IsMapping() {
		return
	}
	m := v.Mapping("{resamples: 99, level: 0.05}").Allow(testKeys.names()...)
	if resamples := m.Get("resamples"); resamples.Given() {
		test.Resamples = int(readWhole(resamples, 1, maxResamples))
	}
	if level := m.Get("level"); level.Given() {
		if test.Level = readNumber(level, 0); test.Level <= 0 || test.Level >= 1 {
			level.Fail("give a probability strictly between 0 and 1, such as 0.05")
		}
	}
	if 1/float64(test.Resamples+1) > test.Level {
		v.Fail("%d resamples can never reject at level %v; use at least %.0f", test.Resamples, test.Level, math.Ceil(1/test.Level)-1)
	}
}

func (p *Parser) readPrecision(v document.Value) {
	if v.IsMapping() {
		m := v.Mapping("{width: 0.01, max: 10000}").Allow(precisionKeys.names()...)
		width := m.Require("width", "0.01")
		if p.Study.Precision = readNumber(width, 0); p.Study.Precision <= 0 {
			width.Fail("give a positive interval width, such as 0.01")
		}
		v = m.Require("max", "10000")
	}
	Replicates.Read(p, v)
}
