package design

import (
	"cmp"
	"strings"
)

// FormulaSeparator parts the entries of one parameter in Cell.Formulas.
const FormulaSeparator = "|"

// FormulasOf returns the ways in which the study writes one of a cell's values: a formula, or "" for plain numbers.
// There are several where formulas meet, as 10 and sqrt(n) do at n = 100.
func (c *Cell) FormulasOf(parameter string) []string {
	return strings.Split(c.Formulas[parameter], FormulaSeparator)
}

// Written puts a cell's formulas into the text of its parameters, in each way: "p=0.04" becomes "p=4/n".
// Cells of one model that are written alike differ only in n.
func (c *Cell) Written(parameters string) []string {
	const most = 100 // Formulas that meet in many parameters at once would multiply without bound.
	ways := []string{""}
	for word := range strings.FieldsSeq(parameters) {
		name, value, _ := strings.Cut(word, "=")
		var longer []string
		for _, way := range ways {
			for _, f := range c.FormulasOf(name) {
				longer = append(longer, strings.TrimSpace(way+" "+name+"="+cmp.Or(f, value)))
			}
		}
		ways = longer[:min(len(longer), most)]
	}
	return ways
}
