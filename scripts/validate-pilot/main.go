// Command validate-pilot sets the power that pilots predict against the power of the models that made them, and prints
// the result as Markdown, in about 12 minutes of CPU time. It runs studies with their defaults, from files, as a user does.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"specgrid/coordinator"
	"specgrid/sim"
	_ "specgrid/sim/kind"
	"specgrid/sim/study"
	"specgrid/sim/table"
	"specgrid/spectral/graph/format"
)

// sizes are those of the first group in the planned study.
var sizes = []int{20, 40, 80}

func main() {
	pilots := flag.Int("pilots", 120, "pilots of each design")
	only := flag.Int("only", 0, "run only this design, counted from 1")
	flag.Parse()
	fmt.Println("| Design | Subjects | True power | Median prediction | Median interval | Coverage |\n|---|---|---|---|---|---|")
	for number, s := range scenarios {
		if *only != 0 && *only != number+1 {
			continue
		}
		check(s.validate(*pilots))
	}
}

func (s scenario) validate(pilots int) (err error) {
	dir, err := os.MkdirTemp("", "validate-pilot")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	source := fmt.Sprintf("{kind: power, subjects: %s, ratio: %d, pilot: {networks: '*.mtx', subjects: pilot.tsv, term: group}}",
		strings.ReplaceAll(fmt.Sprint(sizes), " ", ", "), s.ratio)
	predictions := make([][]table.Record, len(sizes))
	for index := range pilots {
		if err := s.writePilot(dir, index); err != nil {
			return err
		}
		rows, err := run(dir, source)
		if err != nil {
			return err
		}
		for k, row := range rows {
			predictions[k] = append(predictions[k], row)
		}
	}
	for k, rows := range predictions {
		power, covered := s.power(sizes[k]), 0.0
		for _, row := range rows {
			if row["ci_low"].Number <= power && power <= row["ci_high"].Number {
				covered++
			}
		}
		fmt.Printf("| %s | %d | %.1f%% | %.1f%% | %.0f to %.0f%% | %.1f%% |\n", s.name, sizes[k], 100*power,
			100*median(rows, "rate"), 100*median(rows, "ci_low"), 100*median(rows, "ci_high"), 100*covered/float64(pilots))
	}
	return nil
}

func median(rows []table.Record, column string) float64 {
	var values []float64
	for _, row := range rows {
		values = append(values, row[column].Number)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// writePilot writes a network for each subject, and the table of subjects.
func (s scenario) writePilot(dir string, index int) error {
	rows := "id\tgroup\n"
	for k, g := range s.groups {
		for subject, network := range g.draw(fmt.Sprint("pilot group ", k, " of ", s.name), index, g.subjects) {
			var content bytes.Buffer
			id := fmt.Sprintf("sub-%d%02d", k+1, subject)
			if err := errors.Join(format.WriteMatrixMarket(&content, network), os.WriteFile(filepath.Join(dir, id+".mtx"), content.Bytes(), 0o666)); err != nil {
				return err
			}
			rows += fmt.Sprintf("%s\t%c\n", id, 'a'+k)
		}
	}
	return os.WriteFile(filepath.Join(dir, "pilot.tsv"), []byte(rows), 0o666)
}

// run returns the rows of a study's power.csv.
func run(dir, source string) (_ []table.Record, err error) {
	ctx, path := context.Background(), filepath.Join(dir, "study.yaml")
	if err := os.WriteFile(path, []byte(source), 0o666); err != nil {
		return nil, err
	}
	s, err := study.Load(path)
	if err != nil {
		return nil, err
	}
	if s.Graphs != nil {
		defer func() { err = errors.Join(err, s.Graphs.Close()) }()
	}
	if err := study.ReadNetworks(ctx, s, study.ReadOptions{Threads: 1}); err != nil {
		return nil, err
	}
	plan, err := sim.NewPlan(s)
	if err != nil {
		return nil, err
	}
	results, err := coordinator.Local{}.Run(ctx, plan)
	if err != nil {
		return nil, err
	}
	tables, err := plan.Tabulate(ctx, results)
	if err != nil {
		return nil, err
	}
	if len(tables.Failures) > 0 {
		return nil, errors.New(tables.Failures[0].Message)
	}
	return tables.Records("power")
}
