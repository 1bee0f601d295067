package estimation

import (
	"slices"

	"specgrid/internal/document"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/searches"
	"specgrid/sim/model"
	"specgrid/sim/study"
	"specgrid/sim/study/number"
)

// fitKey belongs to a generator. readFit reads it.
var fitKey = &study.Key{
	Name: "fit", Doc: "The search that estimates the generator's parameters, or those of another model.", OfModel: searches.Keys,
	Schema: append(study.Fields{{Name: "model", Doc: "The model to fit. The default is the generator's.", Schema: study.Ref("name")}}, searches.Keys...).OpenSchema(),
}

// readFit gives a cell the search of its generator's key fit. The fit of another model keeps none of the generator's
// values, and puts the cell in a group of its own, so that the same graphs can be fitted with several.
func readFit(p *study.Parser, g study.Generator, cell *design.Cell) {
	const example = "{PARAMETER: {from: 0, to: 1, step: 0.01}}"
	fit, m, kept := g.Entry.Require("fit", example).Mapping(example), g.Model, cell.Values
	if fit.Get("model").Given() {
		m = p.ReadModel(fit, append(study.Fields{study.ModelKey}, searches.Keys...))
	}
	fit.Allow(slices.Concat(study.ParameterNames(m), []string{"model"}, searches.Keys.Names())...)
	if m.Name != g.Model.Name {
		kept, cell.Group = nil, "fitted as "+m.Name
	}
	// A fit estimates single numbers, so each of its lists is a search.
	searched := func(v document.Value, parameter model.Parameter) bool {
		return v.IsMapping() || v.IsList() && (parameter.Shape != model.Square || !number.IsArray(v, parameter))
	}
	for _, parameter := range m.Parameters {
		if v := fit.Get(parameter.Name); kept != nil && v.Given() && searched(v, parameter) && len(kept[parameter.Name]) != 1 {
			v.Fail("only a parameter that the generator sets to a single number can be estimated; set it so, or leave it out of fit")
		}
	}
	reader := searches.Of(p)
	candidate := reader.Read(fit, m, cell.N, kept, reader.IsAdaptive(g), searched)
	if len(candidate.Axes) == 0 {
		fit.Fail("nothing is searched; give a range, such as %s", example)
	}
	if candidate.Points == 0 && slices.Contains(p.Study.Criteria, design.Likelihood) {
		candidate.Neighbors = fewerNeighbors(candidate)
	}
	reader.SetCandidates(g, cell, []design.Candidate{candidate})
}

// fewerNeighbors keeps the regression of a coarse grid local. It returns 0 for a grid that can spare MostNeighbors.
func fewerNeighbors(c design.Candidate) int {
	const fewest = 80
	graphs := c.Graphs
	for _, axis := range c.Axes {
		graphs *= axis.Knots()
	}
	if neighbors := max(fewest, 3*c.Graphs, graphs/5); neighbors < min(graphs, design.MostNeighbors) {
		return neighbors
	}
	return 0
}
