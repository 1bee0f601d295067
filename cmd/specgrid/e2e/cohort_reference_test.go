package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// realCohorts returns their folder, and the rows of a file of expected values.
func realCohorts(t *testing.T, reference string) (dir string, rows [][]string) {
	t.Helper()
	shared := filepath.Join(repository, "..", "shared")
	if _, err := os.Stat(filepath.Join(shared, "cohorts")); err != nil {
		t.Skip("no real cohorts")
	}
	return filepath.Join(shared, "cohorts"), parseCSV(t, readFile(t, shared, "reference", reference))[1:]
}

func cohortLine(cohort, term, adjust string) string {
	line := fmt.Sprintf("%s --subjects %[1]s-participants.csv --term %s", cohort, term)
	for covariate := range strings.FieldsSeq(adjust) {
		line += " --adjust " + covariate
	}
	return line
}

func TestRealCohortsMatchVegan(t *testing.T) {
	dir, rows := realCohorts(t, "cohort.csv")
	for _, row := range rows {
		out := t.TempDir()
		c := compare(t, dir, cohortLine(row[0], row[2], row[3])+" --"+strings.ReplaceAll(row[1], " ", " --")+" --clusters 4 --out "+out)
		distance, _ := strconv.ParseFloat(parseCSV(t, readFile(t, out, "distances.csv"))[1][2], 64)
		// vegan permutes the subjects themselves, which is a guide only where nothing is adjusted for.
		if !nearText(row[4], distance, 1e-6) || !nearText(row[5], c.RSquared, 1e-6) || !nearText(row[6], c.PseudoF, 1e-6) || row[3] == "" && !nearText(row[7], c.PDistance, 0.03) {
			t.Errorf("%v: %v, %v, %v, %v", row, distance, c.RSquared, c.PseudoF, c.PDistance)
		}
		if row[1] == "weights=keep" && row[2] == "genotype" {
			_, index, _ := strings.Cut(readFile(t, out, "report.html"), "Adjusted Rand index against genotype: ")
			if !nearText(index[:4], 1, 0.2) || len(c.Pairs) != 6 || c.Pairs[0].PHolm != 6*c.Pairs[0].PValue {
				t.Errorf("the adjusted Rand index is %.4s, and the pairs are %v", index, c.Pairs)
			}
		}
	}
}

// The reference tests the voles' sessions within id. No flag says so here, nor who the subjects are.
func TestRealCohortsMatchTheWildBootstrap(t *testing.T) {
	dir, rows := realCohorts(t, "wild.csv")
	for _, row := range rows {
		c := compare(t, dir, cohortLine(row[0], row[1], row[2])+" --weights keep")
		if fmt.Sprint(c.Networks, c.Subjects) != row[4]+" "+row[5] ||
			!nearText(row[6], c.RSquared, 1e-6) || !nearText(row[7], c.PseudoF, 1e-6) || !nearText(row[9], c.PDistance, 0.02) {
			t.Errorf("%v: %v, %v, %v, %v, %v", row, c.Networks, c.Subjects, c.RSquared, c.PseudoF, c.PDistance)
		}
	}
}

func TestTheMicesRegionsMatch(t *testing.T) {
	dir, rows := realCohorts(t, "regions.csv")
	two := regexp.MustCompile(`(?m)^.*(CAST|DBA2).*\n`).ReplaceAllString(readFile(t, dir, "mice-participants.csv"), "")
	scratch := t.TempDir()
	writeFile(t, scratch, "two.csv", two)
	c := compare(t, dir, "mice --weights keep --term genotype --regions --drop-incomplete --subjects "+filepath.Join(scratch, "two.csv"))
	// The regions come in the order of their numbers, which start from 0 in the reference.
	var largest, least []float64
	for region := range slices.Chunk(c.Regions, 4) {
		largest = append(largest, max(region[0].Statistic, region[1].Statistic, region[2].Statistic, region[3].Statistic))
		least = append(least, min(region[0].PValue, region[1].PValue, region[2].PValue, region[3].PValue))
	}
	sorted := slices.Sorted(slices.Values(largest))
	for _, row := range rows {
		region, _ := strconv.Atoi(row[0])
		rank := len(sorted) - slices.Index(sorted, largest[region])
		if !nearText(row[5], largest[region], 1e-6*largest[region]) || strconv.Itoa(rank) != row[6] || (least[region] < 0.001) != (rank <= 20) {
			t.Errorf("%v: statistic %v, rank %d, p = %v", row, largest[region], rank, least[region])
		}
	}
}
