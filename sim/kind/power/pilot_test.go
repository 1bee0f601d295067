package power_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"specgrid/sim"
)

// writePilot writes a network for each character of groups, with more edges for b, and a table. name gives each file's id.
func writePilot(t *testing.T, groups string, more float64, name func(i int) string) (dir string) {
	dir, rows := t.TempDir(), "id\tgroup\tage\tparticipant\n"
	for i, group := range groups {
		random, p, edges := rand.New(rand.NewPCG(1, uint64(i))), 0.4, ""
		if group == 'b' {
			p += more
		}
		for u := range 16 {
			for v := range u {
				if random.Float64() < p {
					edges += fmt.Sprintf("v%d v%d\n", u, v)
				}
			}
		}
		write(t, dir, name(i)+".txt", edges)
		rows += fmt.Sprintf("%s\t%s\t%d.5\tp%d\n", name(i), strings.Trim(string(group), "?"), 20+i, i)
	}
	write(t, dir, "pilot.tsv", rows)
	return dir
}

func ascending(i int) string  { return fmt.Sprintf("s%02d", i) }
func descending(i int) string { return ascending(99 - i) }

const twelveEach = "abababababababababababab"

func pilot(keys string) string {
	return "subjects: [5, 40], pilot: {networks: '*.txt', subjects: pilot.tsv, " + keys + "}"
}

func TestAPilotWithAnEffectPredictsPowerThatRises(t *testing.T) {
	tables := run(t, writePilot(t, twelveEach, 0.09, ascending), pilot("term: group"), 2)
	rate, low, high := column(t, tables, "power", "rate"), column(t, tables, "power", "ci_low"), column(t, tables, "power", "ci_high")
	// The Monte Carlo error of 2000 replicates alone gives a width below 0.05. The pilot is significant, so the power exceeds the level.
	if rate[0] > 0.8 || rate[1] < 0.99 || high[0]-low[0] < 0.3 || low[1] <= 0.05 {
		t.Error(rate, low, high)
	}
	holds(t, column(t, tables, "sample-sizes", "subjects"), "[40]")
	holds(t, tables.Findings, "The pilot has 12 subjects in a and 12 in b.")
}

func TestAPilotNamesItsOutlier(t *testing.T) {
	dir, clique := writePilot(t, twelveEach, 0, ascending), ""
	for u := range 60 {
		for v := range u {
			clique += fmt.Sprintf("v%d v%d\n", u, v)
		}
	}
	write(t, dir, "s07.txt", clique)
	holds(t, run(t, dir, pilot("term: group"), 1).Notes, "Check the files of s07.txt (")
}

func TestAPilotWithoutAnEffectPromisesNothing(t *testing.T) {
	tables := run(t, writePilot(t, twelveEach, 0, ascending), pilot("term: group"), 1)
	if low := column(t, tables, "power", "ci_low"); slices.Max(low) > 0.03 {
		t.Error(low)
	}
	holds(t, tables.Findings, "The groups may not differ at all")
}

func TestAPilotsResultsDependOnNoNameOrderThreadOrOtherSize(t *testing.T) {
	want, _ := run(t, writePilot(t, twelveEach, 0.05, ascending), "replicates: 300, "+pilot("term: group"), 1).Records("power")
	// The last subject has no group.
	keys := strings.Replace(pilot("term: group, drop-incomplete: true"), "[5, 40]", "[9, 5, 40]", 1)
	got, _ := run(t, writePilot(t, twelveEach+"?", 0.05, descending), "replicates: 300, "+keys, 3).Records("power")
	if len(want) != 2 || !reflect.DeepEqual(got[1:], want) {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestAPilotsKeysFollowAllThatItsResultsDependOn(t *testing.T) {
	seen := map[sim.Key]string{}
	for _, c := range []struct{ groups, keys string }{
		{twelveEach, ""}, {"ba" + twelveEach[2:], ""}, {twelveEach + "a", ""},
		{twelveEach, "seed: 2, "}, {twelveEach, "permutations: 99, "}, {twelveEach, "ratio: 2, "}, {twelveEach, "matrix: laplacian, "},
	} {
		plan, err := planIn(t, writePilot(t, c.groups, 0, ascending), c.keys+pilot("term: group"))
		if err != nil {
			t.Fatal(err)
		}
		key := plan.Series[len(plan.Series)-1].Key
		if seen[key] != "" {
			t.Errorf("%v has the key of %s", c, seen[key])
		}
		seen[key] = fmt.Sprint(c)
	}
}

func TestPilotsThatBreakAnAssumptionAreRefused(t *testing.T) {
	for _, c := range []struct{ groups, keys, want string }{
		{twelveEach, "term: age", "age holds numbers"},
		{twelveEach, "term: group, subject: group", "belong to one subject"},
		{twelveEach + "ccccc", "term: group", "group has 3 groups (a, b, c)"},
		{"aaaaaa", "term: group", "the same group"},
		{"aaaaaabb", "term: group", `the group "b" has 2 subjects`},
		{twelveEach + "?", "term: group", "has no group for s24"},
	} {
		_, err := planIn(t, writePilot(t, c.groups, 0, ascending), pilot(c.keys))
		holds(t, err, c.want)
	}
	// The remedy for a third group works.
	if _, err := planIn(t, writePilot(t, twelveEach+"ccccc", 0, ascending), pilot("term: group, missing: c, drop-incomplete: true")); err != nil {
		t.Error(err)
	}
}

func TestAPilotOfEqualNetworksFailsWithItsCause(t *testing.T) {
	dir := writePilot(t, twelveEach, 0, ascending)
	for i := range twelveEach {
		write(t, dir, ascending(i)+".txt", "a b\nb c\nc d\n")
	}
	holds(t, run(t, dir, "replicates: 2, "+pilot("term: group"), 1).Failures, "do not vary within the groups")
}
