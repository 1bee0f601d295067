package cohort

import (
	"specgrid/internal/document"
	"specgrid/sim/design"
)

const maxEntries = 200

var (
	columnList = design.OneOrList(design.Text)
	statKey    = &design.Key{Name: "statistic", Doc: "A built-in statistic.", Schema: design.Text, Required: true, Example: "largest"}

	testKeys = design.Fields{
		{Name: "term", Doc: "The column to test.", Schema: design.Text, Required: true, Example: "group"},
		{Name: "adjust", Doc: "Covariates: columns, or density, edges or vertices.", Schema: columnList},
		{Name: "within", Doc: "The column of the pairs or strata within which subjects are compared.", Schema: design.Text},
	}
	correlationKeys = design.Fields{
		statKey,
		{Name: "between", Doc: "The column with the two lists.", Schema: design.Text, Required: true, Example: "condition"},
		{Name: "pairs", Doc: "The column that pairs their networks.", Schema: design.Text, Required: true, Example: "subject"},
	}
	autocorrelationKeys = design.Fields{
		statKey,
		{Name: "order", Doc: "The column of times. A stack of matrices needs none.", Schema: design.Text},
		{Name: "lags", Doc: "The largest lag. The default is 10.", Schema: design.Text},
	}

	keys = design.Fields{
		{Name: "subjects", Doc: "In a cohort, the table of subjects, from the study's folder.", Schema: design.Text,
			Read: func(p *design.Parser, v document.Value) { options(p).Table.Path = v.Scalar("a file") }},
		{Name: "match", Doc: "The columns that match rows to networks, or order. The default is to find one.", Schema: columnList,
			Read: func(p *design.Parser, v document.Value) { options(p).Table.Match = labels(v) }},
		{Name: "groups", Doc: "Columns to take as groups.", Schema: columnList,
			Read: func(p *design.Parser, v document.Value) { options(p).Table.Groups = labels(v) }},
		{Name: "numbers", Doc: "Columns to take as numbers.", Schema: columnList,
			Read: func(p *design.Parser, v document.Value) { options(p).Table.Numbers = labels(v) }},
		design.BooleanKey("drop-incomplete", "Leaves out, and names, the subjects that lack a network, a row or a value.",
			func(p *design.Parser, yes bool) { options(p).DropIncomplete = yes }),
		{Name: "tests", Doc: "The columns to test.", Schema: design.OneOrList(design.Schema{"anyOf": []design.Schema{design.Text, testKeys.Schema()}}), Read: readTests},
		design.WholeKey("permutations", "Permutations for each test. The default is 9999 in a cohort.", MinPermutations, MaxPermutations,
			func(p *design.Parser, count int) { options(p).Permutations = count }),
		design.WholeKey("clusters", "The number of clusters. The default is that with the best silhouettes.", 2, MaxClusters,
			func(p *design.Parser, count int) { options(p).Clusters = count }),
		{Name: "clustering", Doc: "How clusters are found. The default is ward.", Schema: design.Enum(Clusterings...),
			Read: func(p *design.Parser, v document.Value) { options(p).Clustering = document.Choice(v, Clusterings...) }},
		design.BooleanKey("distances", "Writes distances.csv. The default is to do so for up to 2000 networks.",
			func(p *design.Parser, yes bool) { options(p).Distances = &yes }),
		{Name: "correlate", Doc: "Correlations of a statistic between paired lists of networks.", Schema: design.OneOrList(correlationKeys.Schema()), Read: readCorrelations},
		{Name: "autocorrelate", Doc: "Autocorrelations of a statistic in a time series of networks.", Schema: design.OneOrList(autocorrelationKeys.Schema()), Read: readAutocorrelations},
	}
)

func options(p *design.Parser) *Options { return p.Study.Options.(*Options) }

// label is empty for a key that was left out.
func label(v document.Value) string {
	if !v.Given() {
		return ""
	}
	return v.Label()
}

func labels(list document.Value) (names []string) {
	if list.Given() {
		for _, item := range entries(list) {
			names = append(names, item.Label())
		}
	}
	return names
}

func entries(list document.Value) []document.Value {
	if len(list.Items()) > maxEntries {
		list.Fail("the list passes the limit of %d entries", maxEntries)
	}
	return list.Items()
}

func readTests(p *design.Parser, list document.Value) {
	o := options(p)
	for _, item := range entries(list) {
		if !item.IsMapping() {
			o.Tests = append(o.Tests, Test{Term: item.Label()})
			continue
		}
		m := testKeys.Read(p, item, "{term: group, adjust: [age]}")
		o.Tests = append(o.Tests, Test{m.Get("term").Label(), labels(m.Get("adjust")), label(m.Get("within"))})
	}
}

func readStatistic(m document.Mapping) string {
	v := m.Get(statKey.Name)
	if _, err := design.BuiltInStatistic(v.Label()); err != nil {
		document.Fail(v.Line, "%v", err)
	}
	return v.Label()
}

func readCorrelations(p *design.Parser, list document.Value) {
	o := options(p)
	for _, item := range entries(list) {
		m := correlationKeys.Read(p, item, "{statistic: largest, between: condition, pairs: subject}")
		o.Correlations = append(o.Correlations, Correlation{readStatistic(m), m.Get("between").Label(), m.Get("pairs").Label()})
	}
}

func readAutocorrelations(p *design.Parser, list document.Value) {
	o := options(p)
	for _, item := range entries(list) {
		m := autocorrelationKeys.Read(p, item, "{statistic: largest, order: time}")
		a := Autocorrelation{readStatistic(m), label(m.Get("order")), DefaultLags}
		if v := m.Get("lags"); v.Given() {
			a.Lags = design.ReadCount(v, 1, MaxLags)
		}
		o.Autocorrelations = append(o.Autocorrelations, a)
	}
}
