package study

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"specgrid/internal/document"
	"specgrid/internal/group"
	"specgrid/sim/design"
	"specgrid/sim/statistic"
	"specgrid/sim/study/number"
)

const (
	maxStatistics = 100
	// maxMeasuredCells bounds the cells times the statistics, each of which is a series.
	maxMeasuredCells = 1_000_000
)

var (
	builtInKeys = Fields{
		{Name: "name", Required: true, Doc: "A built-in statistic, or a name for your own.", Schema: Text},
		{Name: "estimates", Doc: "The generator's parameter against which it is scored.", Schema: OneOrList(Ref("name"))},
		{Name: "width", Doc: "Its own target width of the 95% interval.", Schema: Ref("number")},
	}
	ownStatisticKeys = slices.Concat(builtInKeys, Fields{
		{Name: "command", Doc: programKey.Doc, Schema: programKey.Schema}, filesKey, timeoutKey, folderKey, fingerprintKey, verticesKey,
		{Name: "eigenvalues", Doc: "Sends the command the eigenvalues too.", Schema: boolean},
	})

	// Statistics lists what is measured on each graph. It precedes Generate.
	Statistics = &Key{Name: "statistics", Doc: "What is measured on each graph.", Schema: statisticsSchema(), Read: (*Parser).readStatistics}
)

func builtInNames() []string {
	return group.Distinct(statistic.All(), func(s *statistic.Statistic) string { return s.Name })
}

// StatisticNames lists the built-in statistics for a help text.
func StatisticNames() string {
	return strings.Join(group.Distinct(statistic.All(), (*statistic.Statistic).Usage), ", ")
}

func statisticsSchema() Schema {
	forms := []Schema{ownStatisticKeys.Schema()}
	for _, s := range statistic.All() {
		form := Schema{"const": s.Name}
		if s.CheckK != nil {
			form = Schema{"type": "string", "pattern": "^" + s.Name + ` -?\d+$`}
		} else if s.AtTime != nil {
			form = Schema{"type": "string", "pattern": "^" + s.Name + " " + number.DecimalPattern + "$"}
		}
		forms = append(forms, described(s.Doc, form))
	}
	return OneOrList(AnyOf(forms...))
}

func (p *Parser) readStatistics(list document.Value) {
	// In summary.csv a statistic stands in the column of the criteria. The user's own may have a built-in one's name.
	taken := criteria()
	for i, item := range list.Items() {
		if i == maxStatistics {
			item.Fail("the study passes the limit of %d statistics; let one command print several numbers", maxStatistics)
		}
		var s design.Statistic
		var entry document.Mapping
		if item.IsMapping() {
			entry = item.Mapping("{name: density, estimates: p}").Allow(ownStatisticKeys.Names()...)
			item = entry.Require("name", "triangles")
		}
		if entry.Get("command").Given() {
			s = design.Statistic{Name: ReadName(item, taken), Spectral: entry.Get("eigenvalues").Boolean()}
			p.addCommand(entry, design.StatisticCommand+s.Name)
		} else {
			s = ReadBuiltIn(item)
			entry.Allow(builtInKeys.Names()...)
		}
		if slices.ContainsFunc(p.Study.Statistics, func(earlier design.Statistic) bool { return earlier.Name == s.Name }) {
			item.Fail("%s is listed twice; remove one", s.Name)
		}
		if width := entry.Get("width"); width.Given() {
			if s.Width = number.Read(width, 0); s.Width <= 0 || p.Study.Precision == 0 || !p.kind.OnlyStatistics {
				width.Fail("give a positive width, and only in a study of kind statistics with replicates such as {width: 0.01, max: 10000}")
			}
		}
		taken, p.estimates = append(taken, s.Name), append(p.estimates, entry.Get("estimates"))
		p.Study.Statistics = append(p.Study.Statistics, s)
	}
}

// ReadBuiltIn reads a name such as "largest" or "moment 3".
func ReadBuiltIn(v document.Value) design.Statistic {
	name, argument, _ := strings.Cut(v.Label(), " ")
	node := *v.Node
	node.Value, v.Node = name, &node
	b := statistic.Lookup(document.Choice(v, builtInNames()...))
	s := design.Statistic{Name: b.Name, BuiltIn: b.Name, Spectral: b.Spectral}
	if b.AtTime != nil {
		var err error
		if s.Time, err = number.Parse(argument, 0); err != nil || s.Time <= 0 {
			v.Fail("%s needs a positive number after its name, such as %s 0.5", b.Name, b.Name)
		}
		s.Name += " " + number.Format(s.Time)
		return s
	}
	if b.CheckK == nil {
		if argument != "" {
			v.Fail("%s takes nothing after its name; part statistics by commas, in brackets", b.Name)
		}
		return s
	}
	k, err := strconv.Atoi(strings.TrimSpace(argument))
	if err != nil {
		v.Fail("%s needs a whole number after its name, such as %s 2", b.Name, b.Name)
	}
	if err := b.CheckK(k); err != nil {
		v.Fail("there is no %s %d; %v", b.Name, k, err)
	}
	s.Name, s.K = b.Name+" "+strconv.Itoa(k), k
	return s
}

// BuiltInStatistic is ReadBuiltIn for a name that a study has kept.
func BuiltInStatistic(name string) (s design.Statistic, err error) {
	defer document.Catch("", &err)
	return ReadBuiltIn(document.Value{Key: "statistic", Node: &yaml.Node{Kind: yaml.ScalarNode, Value: name}}), nil
}

// finishStatistics reads what depends on the cells.
func (p *Parser) finishStatistics() {
	if len(p.Study.Cells)*len(p.Study.Statistics) > maxMeasuredCells {
		p.Top.Get(Statistics.Name).Fail("the study passes the limit of %d for its cells times its statistics; split it", maxMeasuredCells)
	}
	single := map[string]bool{}
	for _, c := range p.Study.Cells {
		for name, value := range c.Values {
			single[name] = single[name] || len(value) == 1
		}
	}
	maps.DeleteFunc(single, func(_ string, is bool) bool { return !is })
	for i, v := range p.estimates {
		if !v.Given() {
			continue
		}
		if len(single) == 0 {
			v.Fail("there is no true value to score against; that needs a generator with a parameter of one number")
		}
		p.Study.Statistics[i].Estimates = ReadChoices(v, slices.Sorted(maps.Keys(single)))
	}
}
