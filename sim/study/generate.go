package study

import (
	"cmp"
	"slices"

	"specgrid/internal/document"
	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/sim/study/number"
)

var (
	sizeParameter = model.Parameter{Name: "n", Integer: true, Min: minVertices, Max: design.MaxVertices}
	// ModelKey names the model of an entry.
	ModelKey      = &Key{Name: "model", Required: true, Schema: Ref("name")}
	generatorKeys = Fields{ModelKey, Sizes, {Name: "replicates", Doc: "Graphs in each cell of this entry.", Schema: WholeSchema(1, maxReplicates)}, Search, Spectrum}

	// Sizes is the number of vertices in the cells of Generate.
	Sizes = &Key{Name: "n", Doc: "Numbers of vertices.", Schema: OneOrList(AnyOf(WholeSchema(minVertices, design.MaxVertices), Ref("range")))}
	// Generate makes cells, and passes each to the kind's Complete. It follows the keys that it depends on.
	Generate = &Key{
		Name: "generate", Doc: "The models that make the observed graphs.", Schema: OneOrList(Ref("generator")),
		Required: true, Example: "[{model: er, p: 0.1}]", Read: (*Parser).readGenerators,
	}
)

// Generator is one entry under generate.
type Generator struct {
	Entry document.Mapping
	Model *model.Model
	// template holds what the entry's cells have in common.
	template design.Cell
	// bySize is set when a parameter is a formula in n.
	bySize bool
}

func (p *Parser) readGenerators(list document.Value) {
	sizes := ReadSizes(p.Top.Get(Sizes.Name))
	for _, item := range list.Items() {
		g := Generator{Entry: item.Mapping("{model: er, p: 0.1}")}
		g.Model = p.ReadModel(g.Entry, allGeneratorKeys())
		p.kind.refuseOtherKinds(g.Entry, func(k *Kind) Fields { return k.GeneratorKeys })
		g.template = design.Cell{Model: g.Model.Name, Replicates: p.replicates}
		if p.replicates == 0 || g.Entry.Get("replicates").Given() {
			g.template.Replicates = int(number.ReadWhole(g.Entry.Require("replicates", "1000"), 1, maxReplicates))
		}
		g.template.Approximate = document.Choice(g.Entry.Get("spectrum").Or(p.Top.Get("spectrum")), spectra...) == "lanczos" && p.kind.NeedsSpectra(p.Study)
		g.bySize = slices.ContainsFunc(g.Model.Parameters, func(parameter model.Parameter) bool {
			return number.MentionsSize(g.Entry.Get(parameter.Name))
		})
		if own := g.Entry.Get("n"); own.Given() {
			p.addCells(g, ReadSizes(own))
		} else {
			p.addCells(g, sizes)
		}
	}
}

// ReadModel returns the model that an entry names, once the entry is known to hold only its parameters and keys.
func (p *Parser) ReadModel(entry document.Mapping, keys Fields) *model.Model {
	var names, parameters []string
	models := append(model.All(), p.OwnModels()...)
	for _, m := range models {
		names, parameters = append(names, m.Name), append(parameters, ParameterNames(m)...)
	}
	if !entry.Get("model").Given() {
		// A misspelt key explains more than a missing one.
		slices.Sort(parameters)
		entry.Allow(slices.Concat(keys.Names(), slices.Compact(parameters))...)
	}
	m := models[slices.Index(names, document.Choice(entry.Require("model", "er"), names...))]
	entry.Allow(slices.Concat(ParameterNames(m), keys.Names())...)
	return m
}

// ReadSizes returns the vertex counts of v, or none if it was left out.
func ReadSizes(v document.Value) []int {
	if !v.Given() {
		return nil
	}
	spans := number.ReadSpans(v, 0, true)
	if number.Count(spans) > maxCells {
		failCells(v)
	}
	var sizes []int
	seen := map[float64]bool{}
	for _, n := range number.Expand(spans, sizeParameter) {
		if seen[n] {
			v.Fail("%.0f is listed twice; remove one", n)
		}
		seen[n] = true
		sizes = append(sizes, int(n))
	}
	return sizes
}

func failCells(v document.Value) {
	v.Fail("the study passes the limit of %d cells; use fewer values and sizes, or split it", maxCells)
}

// addCells adds a cell for each combination of the entry's values and each size, with the sizes innermost.
func (p *Parser) addCells(g Generator, sizes []int) {
	type ranked struct {
		rank  int
		cell  design.Cell
		label string
	}
	var cells []ranked
	if len(sizes) == 0 {
		sizes = []int{0}
	}
	room := maxCells - len(p.Study.Cells)
	places := map[string]int{}
	var combinations []design.Cell
	for i, n := range sizes {
		if i == 0 || g.bySize {
			combinations = p.combinations(g, n, room/len(sizes))
		}
		for rank, cell := range combinations {
			values := cell.Values
			cell.N = g.size(values, n)
			if i > 0 && !g.bySize {
				p.CountNumbers(g.Entry.Value, NumbersIn(values))
			}
			label := Describe(g.Model, values, cell.N)
			// A formula may meet a listed value at one size, and values that imply n are the same at every size.
			if place, seen := places[label]; seen && (g.bySize || i > 0) {
				if earlier := &cells[place].cell; g.bySize {
					earlier.Formulas = joinFormulas(g.Model, earlier.Formulas, cell.Formulas)
				}
				continue
			}
			places[label] = len(cells)
			cells = append(cells, ranked{rank, cell, label})
		}
	}
	slices.SortStableFunc(cells, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	for _, c := range cells {
		p.checkCell(g, c.cell, c.label)
		if p.kind.Complete != nil {
			p.kind.Complete(p, g, &c.cell)
		}
		key := c.cell.Group + "\n" + c.label
		if earlier, ok := p.cellLines[key]; ok {
			document.Fail(g.Entry.Line, "%.200s is already generated on line %d; remove one", c.label, earlier)
		}
		p.cellLines[key] = g.Entry.Line
		p.Study.Cells = append(p.Study.Cells, c.cell)
	}
}

// size returns the vertex count of a cell, where n is the one that the study asks for, or 0.
func (g Generator) size(values model.Values, n int) int {
	implied := 0
	if g.Model.Size != nil {
		implied = g.Model.Size(values)
	}
	switch {
	case implied == 0 && n == 0:
		g.Entry.Require("n", "100")
	case implied == 0:
		return n
	case implied != n && (g.bySize || g.Entry.Get("n").Given()):
		document.Fail(g.Entry.Get("n").Or(g.Entry.Value).Line, "the parameters make %d vertices but n is %d; make them agree, or leave n out", implied, n)
	}
	number.Check(g.Entry.Value, sizeParameter, model.Value{float64(implied)})
	return implied
}

func (p *Parser) checkCell(g Generator, cell design.Cell, label string) {
	line := g.Entry.Line
	if cell.N > MaxExactVertices && !cell.Approximate && p.kind.NeedsSpectra(p.Study) {
		document.Fail(g.Entry.Get("n").Or(p.Top.Get("n")).Or(g.Entry.Value).Line,
			"n = %d passes the limit of %d for exact spectra; lower it, or add spectrum: lanczos", cell.N, MaxExactVertices)
	}
	if err := CheckPoint(g.Model, cell.Values, cell.N); err != nil {
		document.Fail(g.parameterLine(), "%.200s: %v", label, err)
	}
	if p.totalReplicates += cell.Replicates; p.totalReplicates > maxTotalReplicates {
		document.Fail(line, "the study passes the limit of %d replicates in all; lower replicates, or split it", maxTotalReplicates)
	}
}

// parameterLine is the line of the entry's parameter if it gives just one, or else that of the entry.
func (g Generator) parameterLine() int {
	var lines []int
	for _, parameter := range g.Model.Parameters {
		if v := g.Entry.Get(parameter.Name); v.Given() {
			lines = append(lines, v.Line)
		}
	}
	if len(lines) == 1 {
		return lines[0]
	}
	return g.Entry.Line
}

// Generated returns the cells that v would make under Generate, without adding them to the study.
func (p *Parser) Generated(v document.Value) (cells []design.Cell) {
	kept := p.Study.Cells
	p.Study.Cells = nil
	clear(p.cellLines)
	p.readGenerators(v)
	cells, p.Study.Cells = p.Study.Cells, kept
	return cells
}

// AddCell adds a cell that the kind has made from v, within the limit on cells.
func (p *Parser) AddCell(v document.Value, c design.Cell) {
	if len(p.Study.Cells) == maxCells {
		failCells(v)
	}
	p.Study.Cells = append(p.Study.Cells, c)
}
