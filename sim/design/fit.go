package design

import (
	"slices"

	"specgrid/internal/document"
	"specgrid/sim/model"
)

// Fit is the key of a generator that Parser.ReadFit reads.
var Fit = &Key{Name: "fit", Doc: "The search that estimates the generator's parameters.", Schema: fitKeys.openObject(), ofModel: fitKeys}

// ReadFit gives a cell the search of its generator's key Fit.
func (p *Parser) ReadFit(g Generator, cell *Cell) {
	const example = "{PARAMETER: {from: 0, to: 1, step: 0.01}}"
	fit := g.Entry.Require("fit", example).Mapping(example).Allow(slices.Concat(parameterNames(g.Model), fitKeys.names())...)
	// A fit estimates single numbers, so each of its lists is a search.
	searched := func(v document.Value, parameter model.Parameter) bool {
		return v.IsMapping() || v.IsList() && (parameter.Shape != model.Square || !IsArray(v, parameter))
	}
	for _, parameter := range g.Model.Parameters {
		if v := fit.Get(parameter.Name); v.Given() && searched(v, parameter) && len(cell.Values[parameter.Name]) != 1 {
			v.Fail("only a parameter that the generator sets to a single number can be estimated; set it so, or leave it out of fit")
		}
	}
	candidate := p.readSearch(fit, g.Model, cell.N, cell.Values, g.adaptive, searched)
	if len(candidate.Axes) == 0 {
		fit.Fail("nothing is searched; give a range, such as %s", example)
	}
	p.setCandidates(g, cell, []Candidate{candidate})
}
