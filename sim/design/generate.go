package design

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"specgrid/internal/document"
	"specgrid/sim/model"
	"specgrid/sim/network"
)

var (
	sizeParameter = model.Parameter{Name: "n", Integer: true, Min: minVertices, Max: MaxVertices}
	modelKey      = &Key{Name: "model", Required: true, Schema: ref("name")}
	generatorKeys = Fields{modelKey, Sizes, {Name: "replicates", Doc: "Graphs in each cell of this entry.", Schema: whole(1, maxReplicates)}, Search, Spectrum}

	// Sizes is the number of vertices in the cells of Generate.
	Sizes = &Key{Name: "n", Doc: "Numbers of vertices.", Schema: OneOrList(anyOf(whole(minVertices, MaxVertices), ref("range")))}
	// Generate makes cells, and passes each to the kind's Complete. It follows the keys that it depends on.
	Generate = &Key{
		Name: "generate", Doc: "The models that make the observed graphs.", Schema: OneOrList(ref("generator")),
		Required: true, Example: "[{model: er, p: 0.1}]", Read: (*Parser).readGenerators,
	}
)

// Generator is one entry under generate.
type Generator struct {
	Entry document.Mapping
	Model *model.Model
	// template holds what the entry's cells have in common.
	template Cell
	adaptive bool
	// bySize is set when a parameter is a formula in n.
	bySize bool
}

func (p *Parser) readGenerators(list document.Value) {
	sizes := readSizes(p.Top.Get(Sizes.Name))
	for _, item := range list.Items() {
		g := Generator{Entry: item.Mapping("{model: er, p: 0.1}")}
		g.Model = p.readModel(g.Entry, p.kinds.generatorKeys())
		p.refuseOtherKinds(g.Entry, func(k *Kind) Fields { return k.GeneratorKeys })
		g.template = Cell{Model: g.Model.Name, Replicates: p.replicates}
		if p.replicates == 0 || g.Entry.Get("replicates").Given() {
			g.template.Replicates = int(readWhole(g.Entry.Require("replicates", "1000"), 1, maxReplicates))
		}
		g.template.Approximate = document.Choice(g.Entry.Get("spectrum").Or(p.Top.Get("spectrum")), spectra...) == "lanczos" && p.kind.NeedsSpectra(p.Study)
		g.adaptive = isAdaptive(g.Entry, isAdaptive(p.Top, false))
		g.bySize = slices.ContainsFunc(g.Model.Parameters, func(parameter model.Parameter) bool {
			return mentionsSize(g.Entry.Get(parameter.Name))
		})
		if own := g.Entry.Get("n"); own.Given() {
			p.addCells(g, readSizes(own))
		} else {
			p.addCells(g, sizes)
		}
	}
}

// readModel returns the model that an entry names, once the entry is known to hold only its parameters and keys.
func (p *Parser) readModel(entry document.Mapping, keys Fields) *model.Model {
	var names, parameters []string
	models := model.All()
	for _, command := range p.Study.Commands {
		if !strings.HasPrefix(command.Name, StatisticCommand) {
			models = append(models, command.Model())
		}
	}
	for _, m := range models {
		names, parameters = append(names, m.Name), append(parameters, parameterNames(m)...)
	}
	if !entry.Get("model").Given() {
		// A misspelt key explains more than a missing one.
		slices.Sort(parameters)
		entry.Allow(slices.Concat(keys.names(), slices.Compact(parameters))...)
	}
	m := models[slices.Index(names, document.Choice(entry.Require("model", "er"), names...))]
	entry.Allow(slices.Concat(parameterNames(m), keys.names())...)
	return m
}

func parameterNames(m *model.Model) (names []string) {
	for _, parameter := range m.Parameters {
		names = append(names, parameter.Name)
	}
	return names
}

// readSizes returns the vertex counts of v, or none if it was left out.
func readSizes(v document.Value) []int {
	if !v.Given() {
		return nil
	}
	spans := readSpans(v, 0, true)
	if countValues(spans) > maxCells {
		failCells(v)
	}
	var sizes []int
	seen := map[float64]bool{}
	for _, n := range expand(spans, sizeParameter) {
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
		cell  Cell
		label string
	}
	var cells []ranked
	if len(sizes) == 0 {
		sizes = []int{0}
	}
	room := maxCells - len(p.Study.Cells)
	places := map[string]int{}
	var combinations []Cell
	for i, n := range sizes {
		if i == 0 || g.bySize {
			combinations = p.combinations(g, n, room/len(sizes))
		}
		for rank, cell := range combinations {
			values := cell.Values
			cell.N = g.size(values, n)
			if i > 0 && !g.bySize {
				p.countNumbers(g.Entry.Value, countNumbers(values))
			}
			label := describe(g.Model, values, cell.N)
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

// combinations returns a cell, as yet without N, for every choice of one value for each parameter. There may be at most limit.
func (p *Parser) combinations(g Generator, n, limit int) []Cell {
	var names []string
	var options [][]option
	count := 1
	for _, parameter := range g.Model.Parameters {
		if v := g.Entry.Get(parameter.Name); v.Given() {
			list := readOptions(v, parameter, n, limit/count)
			names, options = append(names, parameter.Name), append(options, list)
			count *= len(list)
		}
	}
	if count > limit {
		failCells(g.Entry.Value)
	}
	combinations := slices.Repeat([]Cell{g.template}, count)
	for i := range combinations {
		values, formulas := model.Values{}, map[string]string{}
		for j, rest := len(names)-1, i; j >= 0; j-- {
			chosen := options[j][rest%len(options[j])]
			if values[names[j]] = chosen.value; chosen.formula != "" {
				formulas[names[j]], combinations[i].Formulas = chosen.formula, formulas
			}
			rest /= len(options[j])
		}
		p.countNumbers(g.Entry.Value, countNumbers(values))
		combinations[i].Values = complete(g.Entry.Value, g.Model, values)
	}
	return combinations
}

// option is one value of a parameter, with its formula if it has one.
type option struct {
	value   model.Value
	formula string
}

// readOptions returns the values that a generator gives a parameter, one for each cell. There may be at most limit.
func readOptions(v document.Value, p model.Parameter, n, limit int) []option {
	if IsArray(v, p) {
		return []option{{readValue(v, p, n), formulaOf(v)}}
	}
	var options []option
	if p.Shape != model.Scalar && slices.ContainsFunc(v.Items(), document.Value.IsList) {
		if len(v.Items()) > limit {
			failCells(v)
		}
		for _, item := range v.Items() {
			options = append(options, option{readValue(item, p, n), formulaOf(item)})
		}
		return options
	}
	spans := readSpans(v, n, p.Integer)
	if countValues(spans) > limit {
		failCells(v)
	}
	for _, s := range spans {
		for i, x := range expand([]span{s}, p) {
			options = append(options, option{model.Value{x}, s.formulaAt(i)})
		}
	}
	return options
}

func complete(at document.Value, m *model.Model, values model.Values) model.Values {
	completed, err := m.Complete(values)
	if err != nil {
		document.Fail(at.Line, "%v", err)
	}
	return completed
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
	checkValue(g.Entry.Value, sizeParameter, model.Value{float64(implied)})
	return implied
}

func (p *Parser) checkCell(g Generator, cell Cell, label string) {
	line := g.Entry.Line
	if cell.N > network.MaxExactVertices && !cell.Approximate && p.kind.NeedsSpectra(p.Study) {
		document.Fail(g.Entry.Get("n").Or(p.Top.Get("n")).Or(g.Entry.Value).Line,
			"n = %d passes the limit of %d for exact spectra; lower it, or add spectrum: lanczos", cell.N, network.MaxExactVertices)
	}
	if err := checkPoint(g.Model, cell.Values, cell.N); err != nil {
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

// checkPoint reports whether graphs of n vertices can be drawn with values.
func checkPoint(m *model.Model, values model.Values, n int) error {
	if _, err := m.New(n, values); err != nil {
		return err
	}
	if m.Edges != nil {
		if edges := m.Edges(n, values); edges > MaxEdges {
			return fmt.Errorf("about %.3g edges pass the limit of %d; use a smaller or sparser graph", edges, MaxEdges)
		}
	}
	return nil
}

func describe(m *model.Model, values model.Values, n int) string {
	return fmt.Sprintf("%s n=%d %s", m.Name, n, m.Format(values))
}

func countNumbers(values model.Values) int {
	count := 0
	for _, v := range values {
		count += len(v)
	}
	return count
}

func (p *Parser) countNumbers(at document.Value, count int) {
	if p.totalNumbers += count; p.totalNumbers > maxNumbers {
		at.Fail("the cells pass the limit of %d parameter and search values in all; use fewer cells or coarser grids", maxNumbers)
	}
}
