package study_test

import (
	"testing"

	"specgrid/configs"
)

func TestExamplesParse(t *testing.T) {
	for _, example := range configs.All() {
		equal(t, mustParse(t, example.Source).Name, example.Name)
	}
}

func TestPaperStudiesHaveThePapersSize(t *testing.T) {
	// Section 6.2 loses a cell at n = 100, where sqrt(n) meets d = 10.
	for name, want := range map[string]int{"paper-6.2": 44_000, "paper-6.2-large": 9000, "paper-6.3": 62_000, "paper-6.4": 45_000, "paper-6.4-likelihood": 45_000} {
		example, _ := configs.Lookup(name)
		graphs := 0
		for _, cell := range mustParse(t, example.Source).Cells {
			graphs += cell.Replicates
		}
		equal(t, graphs, want)
	}
}
