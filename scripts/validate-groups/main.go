// Command validate-groups measures how often `specgrid compare` rejects where there is no effect, and how often its
// intervals cover. It runs the program on files with its defaults, and prints Markdown in about an hour of CPU time.
//
// Given folders of real networks, it tests random labels on those instead.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const vertices = 30

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	binary := flag.String("binary", "bin/specgrid", "the program to run")
	trials := flag.Int("trials", 2000, "trials of each design")
	only := flag.Int("only", 0, "run only this design, counted from 1")
	regions := flag.Bool("regions", true, "test the regions of real networks too, which takes most of the time")
	flag.Parse()
	dir, err := os.MkdirTemp("", "validate-groups")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	fmt.Println(header)
	for _, folder := range flag.Args() {
		if err := relabel(*binary, folder, dir, *trials, *regions); err != nil {
			return err
		}
	}
	for number, d := range designs {
		if flag.NArg() > 0 || *only != 0 && *only != number+1 {
			continue
		}
		if err := d.validate(*binary, dir, *trials, rand.New(rand.NewPCG(1, uint64(number)))); err != nil {
			return fmt.Errorf("%s: %w", d.name, err)
		}
	}
	return nil
}

func (d design) validate(binary, dir string, trials int, random *rand.Rand) error {
	tallies := map[string]*tally{}
	for trial := range trials {
		files, err := write(dir, d.draw(random), random)
		if err != nil {
			return err
		}
		r, err := compare(binary, slices.Concat(files, []string{"--weights", "ignore", "--term", "group", "--seed", fmt.Sprint(trial + 1)}, strings.Fields(d.flags))...)
		if err != nil {
			return err
		}
		for _, test := range r.Comparisons {
			if tallies[test.Term] == nil {
				tallies[test.Term] = new(tally)
			}
			tallies[test.Term].add(r, test)
		}
	}
	for _, term := range slices.Sorted(maps.Keys(tallies)) {
		name := d.name
		if len(tallies) > 1 {
			name += ": `" + term + "`"
		}
		tallies[term].print(name, d.hasEffect)
	}
	return nil
}

// write saves an er graph for each scan and the subject table, and returns the arguments that name them.
// The edges have uniform weights, for thresholds to cut.
func write(dir string, scans []scan, random *rand.Rand) (arguments []string, err error) {
	table := []byte("participant_id,session,group,stratum,age\n")
	for _, s := range scans {
		var entries []byte
		for u := range vertices {
			for v := range u {
				if random.Float64() < s.p {
					entries = fmt.Appendf(entries, "%d %d %.3f\n", u+1, v+1, 0.001+random.Float64())
				}
			}
		}
		path := filepath.Join(dir, s.name()+".mtx")
		matrix := fmt.Appendf(nil, "%%%%MatrixMarket matrix coordinate real symmetric\n%d %d %d\n%s", vertices, vertices, bytes.Count(entries, []byte("\n")), entries)
		if err := os.WriteFile(path, matrix, 0o666); err != nil {
			return nil, err
		}
		arguments = append(arguments, path)
		table = fmt.Appendf(table, "%s,%c,site%d,%.2f\n", strings.Replace(s.name(), "_", ",", 1), 'a'+s.group, s.stratum, s.age)
	}
	path := filepath.Join(dir, "participants.csv")
	return append(arguments, "--subjects", path), os.WriteFile(path, table, 0o666)
}
