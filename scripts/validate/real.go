package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"specgrid/sim/kind/networks"
)

// hasShared says whether the public networks, which the project may not hold, are at hand.
func hasShared() bool {
	_, err := os.Stat(filepath.Join(*shared, "reference", "real-fits.csv"))
	if err != nil {
		fmt.Printf("Skipped: %v\n", err)
	}
	return err == nil
}

// realFits compares the nearest default candidate that is no copy with the nearest of the paper's four models in the first release.
func realFits() {
	if !hasShared() {
		return
	}
	header("Network", "Nearest model", "Distance", "Times nearer", "Misfit", "Fitting")
	var ratios []float64
	text := string(must(os.ReadFile(filepath.Join(*shared, "reference", "real-fits.csv"))))
	for _, row := range must(csv.NewReader(strings.NewReader(text)).ReadAll())[1:] {
		r := fitFiles(filepath.Join(*shared, row[0]), "")[0]
		nearest := slices.MinFunc(slices.DeleteFunc(slices.Clone(r.Models), func(m networks.ModelFit) bool { return m.Copy }), func(a, b networks.ModelFit) int { return cmp.Compare(a.Distance, b.Distance) })
		var fitting []string
		for _, m := range r.Models {
			if !m.Rejected && !m.Copy {
				fitting = append(fitting, fmt.Sprintf("%s (%.2f)", m.Name, m.PValue))
			}
		}
		ratios = append(ratios, must(strconv.ParseFloat(row[1], 64))/nearest.Distance)
		fmt.Printf("| %s | %s | %.2g | %.1f | %.1f | %s |\n", filepath.Base(row[0]), nearest.Name, nearest.Distance, ratios[len(ratios)-1], *nearest.Misfit, strings.Join(fitting, ", "))
	}
	slices.Sort(ratios)
	fmt.Printf("| median | | | %.2f | | |\n", (ratios[(len(ratios)-1)/2]+ratios[len(ratios)/2])/2)
}

// fitTime compares the CPU time of `fit` on the E. coli network with that of the first release.
func fitTime() {
	if *released == "" {
		fmt.Println("Skipped: give -released, a binary of commit 442bd88")
	}
	if *released == "" || !hasShared() {
		return
	}
	dir := must(os.MkdirTemp("", "specgrid-validate"))
	defer func() { _ = os.RemoveAll(dir) }()
	ours := filepath.Join(dir, "specgrid.exe")
	must(exec.Command("go", "build", "-o", ours, "specgrid/cmd/specgrid").Output())
	seconds := func(binary string, flags ...string) float64 {
		cmd := exec.Command(binary, append([]string{"fit", filepath.Join(*shared, "graphs", "metabolic.edgelist.txt"), "--threads", "1"}, flags...)...)
		must(cmd.Output())
		return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	}
	old, four, all := seconds(*released), seconds(ours, "--models", "er,grg,ws,ba"), seconds(ours)
	header("Fit", "CPU seconds", "Share of the first release's")
	fmt.Printf("| first release | %.1f | |\n| er, grg, ws, ba | %.1f | %.2f |\n| all defaults | %.1f | %.2f |\n", old, four, four/old, all, all/old)
}
