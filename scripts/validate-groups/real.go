package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// labelsPerRun is the number of random labellings that one run tests, each as a term. They share its spectra.
const labelsPerRun = 50

// relabel tests random labels on a folder of real networks. A subject is what a file's name holds before any _ or .,
// so all of a subject's scans get one label. A third of the subjects are cases.
func relabel(binary, folder, dir string, trials int, regions bool) error {
	files, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	subjectOf, numbers := make([]int, len(files)), map[string]int{}
	for i, file := range files {
		name := strings.FieldsFunc(file.Name(), func(c rune) bool { return c == '_' || c == '.' })[0]
		if _, known := numbers[name]; !known {
			numbers[name] = len(numbers)
		}
		subjectOf[i] = numbers[name]
	}
	var t tally
	random, path := rand.New(rand.NewPCG(2, uint64(len(files)))), filepath.Join(dir, "labels.csv")
	for done := 0; done < trials; done += labelsPerRun {
		terms, lines := []string(nil), make([]string, len(files))
		for i, file := range files {
			lines[i] = fmt.Sprintf("%s,s%d", file.Name(), subjectOf[i])
		}
		for k := range min(labelsPerRun, trials-done) {
			terms = append(terms, fmt.Sprint("labels", k))
			ranks := random.Perm(len(numbers))
			for i := range lines {
				if ranks[subjectOf[i]] < len(numbers)/3 {
					lines[i] += ",case"
				} else {
					lines[i] += ",control"
				}
			}
		}
		if err := os.WriteFile(path, fmt.Appendf(nil, "file,subject,%s\n%s\n", strings.Join(terms, ","), strings.Join(lines, "\n")), 0o666); err != nil {
			return err
		}
		r, err := compare(binary, folder, "--subjects", path, "--weights", "keep", fmt.Sprint("--regions=", regions), "--term", strings.Join(terms, ","), "--seed", fmt.Sprint(done+1))
		if err != nil {
			return err
		}
		for _, test := range r.Comparisons {
			t.add(r, test)
		}
	}
	t.print(fmt.Sprintf("%s: %d networks of %d subjects", filepath.Base(folder), len(files), len(numbers)), false)
	return nil
}
