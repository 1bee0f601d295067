package design

import (
	"slices"

	"specgrid/internal/document"
	"specgrid/sim/model"
)

// Fit is the key of a generator that Parser.ReadFit reads.
var Fit = &Key{
	Name: "fit", Doc: "The search that estimates the generator's parameters, or those of another model.", ofModel: fitKeys,
	Schema: append(Fields{{Name: "model", Doc: "The model to fit. The default is the generator's.", Schema: ref("name")}}, fitKeys...).openObject(),
}

// ReadFit gives a cell the search of its generator's key Fit. The fit of another model keeps none of the generator's
// values, and puts the cell in a group of its own, so that the same graphs can be fitted with several.
func (p *Parser) ReadFit(g Generator, cell *Cell) {
	const example = "{PARAMETER: {from: 0, to: 1, step: 0.01}}"
	fit, m, kept := g.Entry.Require("fit", example).Mapping(example), g.Model, cell.Values
	if fit.Get("model").Given() {
		m = p.readModel(fit, append(Fields{modelKey}, fitKeys...))
	}
	fit.Allow(slices.Concat(parameterNames(m), []string{"model"}, fitKeys.names())...)
	if m.Name != g.Model.Name {
		kept, cell.Group = nil, "fitted as "+m.Name
	}
	// A fit estimates single numbers, so each of its lists is a search.
	searched := func(v document.Value, parameter model.Parameter) bool {
		return v.IsMapping() || v.IsList() && (parameter.Shape != model.Square || !IsArray(v, parameter))
	}
	for _, parameter := range m.Parameters {
		if v := fit.Get(parameter.Name); kept != nil && v.Given() && searched(v, parameter) && len(kept[parameter.Name]) != 1 {
			v.Fail("only a parameter that the generator sets to a single number can be estimated; set it so, or leave it out of fit")
		}
	}
	candidate := p.readSearch(fit, m, cell.N, kept, g.adaptive, searched)
	if len(candidate.Axes) == 0 {
		fit.Fail("nothing is searched; give a range, such as %s", example)
	}
	p.setCandidates(g, cell, []Candidate{candidate})
}
