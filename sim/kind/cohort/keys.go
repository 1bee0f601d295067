package cohort

import (
	"specgrid/internal/document"
	"specgrid/sim/design"
	"specgrid/sim/study"
)

var (
	testKeys = study.Fields{
		{Name: "term", Doc: "The column to test, or an interaction such as group:session. Each of several is a test of its own.",
			Schema: study.OneOrList(study.Text), Arguments: study.TakesList("columns"), Required: true, Example: "group"},
		{Name: "adjust", Doc: "Covariates: columns, or density, edges, strength or vertices.", Schema: study.OneOrList(study.Text), Arguments: study.TakesList("columns")},
		{Name: "within", Doc: "The column of the pairs or strata within which subjects are compared.", Schema: study.Text, Arguments: study.Takes("column")},
	}
	correlationKeys = study.Fields{
		statisticKey("correlate", "A built-in statistic, such as largest, to correlate between two paired lists of networks."),
		{Name: "between", Doc: "The column with the two lists of a correlation.", Schema: study.Text, Arguments: study.Takes("column"), Required: true, Example: "condition"},
		{Name: "pairs", Doc: "The column that pairs the networks of a correlation.", Schema: study.Text, Arguments: study.Takes("column"), Required: true, Example: "subject"},
	}
	autocorrelationKeys = study.Fields{
		statisticKey("autocorrelate", "A built-in statistic to correlate along a time series of networks."),
		{Name: "order", Doc: "The column of a time series' times. A stack of matrices needs none.", Schema: study.Text, Arguments: study.Takes("column")},
		{Name: "lags", Doc: "The largest lag of an autocorrelation. The default is 10.", Schema: study.WholeSchema(1, maxLags), Arguments: study.Takes("number")},
	}

	analysisKeys = study.Fields{
		{Name: "tests", Doc: "The columns to test.", Schema: study.OneOrList(study.AnyOf(study.Text, testKeys.Schema())), Keys: testKeys, Read: readTests},
		study.WholeKey("permutations", "Random draws for each test. The default is 9999 in a cohort.", minPermutations, maxPermutations,
			func(s *design.Study, count int) { options(s).Permutations = count }),
		study.SwitchKey("regions", "Tests each vertex too. The networks' vertices must correspond.",
			func(s *design.Study, on bool) { options(s).Regions = on }),
		study.WholeKey("clusters", "The number of clusters. The default is that with the best silhouettes.", 2, maxClusters,
			func(s *design.Study, count int) { options(s).Clusters = count }),
		study.ChoiceKey("clustering", "How clusters are found. The default is ward.", clusterings,
			func(s *design.Study, name string) { options(s).Clustering = name }),
		study.SwitchKey("distances", "Writes distances.csv. The default is to do so for up to 2000 networks.",
			func(s *design.Study, on bool) { options(s).Distances = &on }),
		{Name: "correlate", Doc: "Correlations of a statistic between paired lists of networks.", Schema: study.OneOrList(correlationKeys.Schema()),
			Keys: correlationKeys, Read: readCorrelations},
		{Name: "autocorrelate", Doc: "Autocorrelations of a statistic in a time series of networks.", Schema: study.OneOrList(autocorrelationKeys.Schema()),
			Keys: autocorrelationKeys, Read: readAutocorrelations},
	}
)

// statisticKey declares the statistic of an analysis, which a command takes under the analysis' name.
func statisticKey(analysis, doc string) *study.Key {
	return &study.Key{Name: "statistic", Doc: doc, Schema: study.Text, Required: true, Example: "largest",
		Arguments: []study.Argument{{Name: analysis, Placeholder: "statistic"}},
		Read:      func(_ *study.Parser, v document.Value) { study.ReadBuiltIn(v) }}
}

// label is empty for a key that was left out.
func label(m document.Mapping, key string) string {
	if !m.Get(key).Given() {
		return ""
	}
	return m.Get(key).Label()
}

func readTests(p *study.Parser, list document.Value) {
	o := options(p.Study)
	for _, item := range study.ReadEntries(list) {
		if !item.IsMapping() {
			o.Tests = append(o.Tests, Test{Term: item.Label()})
			continue
		}
		m := testKeys.Read(p, item, "{term: group, adjust: [age]}")
		for _, term := range study.ReadNames(m.Get("term")) {
			o.Tests = append(o.Tests, Test{Term: term, Adjust: study.ReadNames(m.Get("adjust")), Within: label(m, "within")})
		}
	}
}

func readCorrelations(p *study.Parser, list document.Value) {
	o := options(p.Study)
	for _, item := range study.ReadEntries(list) {
		m := correlationKeys.Read(p, item, "{statistic: largest, between: condition, pairs: subject}")
		o.Correlations = append(o.Correlations, Correlation{label(m, "statistic"), label(m, "between"), label(m, "pairs")})
	}
}

func readAutocorrelations(p *study.Parser, list document.Value) {
	o := options(p.Study)
	for _, item := range study.ReadEntries(list) {
		m := autocorrelationKeys.Read(p, item, "{statistic: largest, order: time}")
		a := Autocorrelation{label(m, "statistic"), label(m, "order"), defaultLags}
		if v := m.Get("lags"); v.Given() {
			a.Lags = study.ReadCount(v, 1, maxLags)
		}
		o.Autocorrelations = append(o.Autocorrelations, a)
	}
}
