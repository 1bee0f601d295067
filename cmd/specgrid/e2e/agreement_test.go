package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// twin is a command with the study that says the same. agree compares the command's outcome with the study's, whose
// folder is out.
type twin struct {
	flags, keys string
	agree       func(t *testing.T, dir string, command, study outcome)
}

var twins = map[string]twin{
	"spectrum": {"--json", "kind: statistics, statistics: [smallest, largest, entropy]", func(t *testing.T, dir string, command, _ outcome) {
		sameStatistics(t, dir, command, func(g graphLine) []float64 {
			return []float64{g.Eigenvalues[0], g.Eigenvalues[g.Vertices-1], g.Entropy}
		})
	}},
	"dimension": {"--json", "kind: statistics, statistics: dimension", func(t *testing.T, dir string, command, _ outcome) {
		sameStatistics(t, dir, command, func(g graphLine) []float64 { return []float64{g.Dimension} })
	}},
	"distance": {"--json", "kind: cohort", func(t *testing.T, dir string, command, _ outcome) {
		rows := parseCSV(t, readFile(t, dir, "out", "distances.csv"))
		pairs := graphLines(t, command, (len(rows)-1)*(len(rows)-2)/2)
		for i := 1; i < len(rows); i++ {
			for j := i + 1; j < len(rows); j, pairs = j+1, pairs[1:] {
				if p := pairs[0]; p.File != rows[i][0] || p.Reference != rows[0][j] || !nearText(rows[i][j], p.L1CDF, 1e-12) {
					t.Errorf("%s against %s: the study has %s, and the command %+v", rows[i][0], rows[0][j], rows[i][j], p)
				}
			}
		}
	}},
	"fit": {"--json --resamples 19", "kind: networks, test: {resamples: 19}", func(t *testing.T, _ string, command, study outcome) {
		if command.stdout == "" || !strings.Contains(study.stdout, command.stdout) {
			t.Errorf("the study prints\n%s\nand the command\n%s", study.stdout, command.stdout)
		}
	}},
	"compare": {"--out quick --permutations 99", "kind: cohort, permutations: 99", func(t *testing.T, dir string, _, _ outcome) {
		sameTables(t, filepath.Join(dir, "quick"), filepath.Join(dir, "out"))
	}},
}

func sameStatistics(t *testing.T, dir string, command outcome, numbers func(graphLine) []float64) {
	t.Helper()
	names, means := csvColumn(t, "model", dir, "out", "statistics.csv"), csvColumn(t, "mean", dir, "out", "statistics.csv")
	var wantNames []string
	var want []float64
	for _, g := range graphLines(t, command, len(slices.Compact(slices.Clone(names)))) {
		wantNames, want = append(wantNames, slices.Repeat([]string{g.File}, len(numbers(g)))...), append(want, numbers(g)...)
	}
	if !slices.Equal(names, wantNames) || !slices.EqualFunc(means, want, func(text string, x float64) bool { return nearText(text, x, 1e-12) }) {
		t.Errorf("the study has %v %v, and the command %v %v", names, means, wantNames, want)
	}
}

// agreement is one use of some commands, with the keys that say the same.
type agreement struct {
	commands, networks, flags, keys string
	// note is part of a note, and refusal part of the error if the input is refused.
	note, refusal string
}

const (
	withMatrix   = "spectrum distance fit compare"
	everyCommand = withMatrix + " dimension"
	byOrder      = "--subjects order.csv --match order --term group"
	byOrderKeys  = "subjects: order.csv, match: order, tests: group"
)

var agreements = []agreement{
	{commands: everyCommand, networks: "plain", note: "plain/t1.txt (and 11 like it): "},
	{commands: everyCommand, networks: "plain/t3.txt plain/t1?.txt ./plain/t2.txt", flags: "--drop-isolated", keys: "drop-isolated: true", note: "isolated vertices dropped"},
	{commands: everyCommand, networks: "weighted", flags: "--weights ignore --absolute --density 0.1 --columns from,to,r",
		keys: "weights: ignore, absolute: true, density: 0.1, columns: [from, to, r]", note: "README.md: skipped"},
	{commands: "spectrum distance compare dimension", networks: "weighted", flags: "--weights KEEP --threshold 0 --columns from,to,r",
		keys: "weights: keep, threshold: 0, columns: [from, to, r]"},
	{commands: "spectrum distance compare", networks: "large plain/t1.txt plain/t2.txt", flags: "--spectrum lanczos --seed 7 --matrix laplacian --format edgelist",
		keys: "spectrum: lanczos, seed: 7, matrix: laplacian, format: edgelist"},
	{commands: everyCommand, networks: "plain/t3.txt plain/t1?.txt", flags: "--largest-component", keys: "largest-component: true", note: "outside the largest component"},
	{commands: "distance compare", networks: "plain", flags: "--scale degree", keys: "scale: degree"},
	{commands: "spectrum", networks: "large", flags: "--spectrum lanczos", keys: "spectrum: lanczos"},
	{commands: "fit", networks: "plain/t1.txt", flags: "--criterion likelihood --penalty 0.01 --seed 3 --models ws --candidate {model:\u00a0bm,\u00a0name:\u00a0two}",
		keys: "criteria: likelihood, penalty: 0.01, seed: 3, candidates: [ws, {model: bm, name: two}]"},
	{commands: "compare", networks: "plain", flags: "--subjects subjects.csv --term group --adjust age --adjust edges --clusters 3 --clustering average --seed 2",
		keys: "subjects: subjects.csv, tests: {term: group, adjust: [age, edges]}, clusters: 3, clustering: average, seed: 2"},
	{commands: "compare", networks: "plain", flags: "--subjects subjects.csv --correlate triangles --between group --pairs pair --autocorrelate largest --order age --lags 2",
		keys: "subjects: subjects.csv, correlate: {statistic: triangles, between: group, pairs: pair}, autocorrelate: {statistic: largest, order: age, lags: 2}"},
	{commands: "compare", networks: "plain", flags: "--subjects subjects.csv --term group --missing=21.5,x --numbers age --adjust age --drop-incomplete --missing-regions drop --levels {group:\u00a0[b,\u00a0a]}",
		keys: "subjects: subjects.csv, tests: {term: group, adjust: age}, missing: [21.5, x], numbers: age, drop-incomplete: true, missing-regions: drop, levels: {group: [b, a]}"},
	{commands: "compare", networks: "plain/t8.txt plain/t3.txt plain/t10.txt plain/t1.txt plain/t6.txt plain/t5.txt plain/t2.txt plain/t7.txt", flags: byOrder, keys: byOrderKeys},
	{commands: "compare", networks: "plain", flags: "--subjects subjects.csv --term group --term group:age --adjust edges --regions",
		keys: "subjects: subjects.csv, tests: {term: [group, 'group:age'], adjust: edges}, regions: true"},
	{commands: "compare", networks: "swept", flags: "--subjects subjects.csv --term group --adjust strength --weights keep --density 0.1,0.05 --regions",
		keys: "subjects: subjects.csv, tests: {term: group, adjust: strength}, weights: keep, density: [0.1, 0.05], regions: true"},

	{commands: everyCommand, networks: "bad1 plain absent bad2", refusal: "absent: no such file or folder\nbad2:"},
	{commands: everyCommand, networks: "plain", flags: "--density 2", keys: "density: 2", refusal: "at most 1"},
	{commands: "spectrum distance fit dimension", networks: "plain", flags: "--threshold 0,5", keys: "threshold: '0,5'", refusal: "has a comma"},
	{commands: "compare", networks: "plain", flags: "--threshold 0,5", keys: "threshold: [0,5]", refusal: "one number or two"},
	{commands: everyCommand, networks: "plain", flags: "--format grapml", keys: "format: grapml", refusal: "did you mean graphml?"},
	{commands: everyCommand, networks: "plain", flags: "--weights yes", keys: "weights: yes", refusal: "keep, ignore"},
	{commands: everyCommand, networks: "plain", flags: "--threshold nan", keys: "threshold: nan", refusal: "not a finite number"},
	{commands: everyCommand, networks: "plain", flags: "--variable fc", keys: "variable: fc", refusal: "no named arrays"},
	{commands: everyCommand, networks: "plain", flags: "--columns 1", keys: "columns: 1", refusal: "two or three"},
	{commands: everyCommand, networks: "edgeless plain", flags: "--drop-isolated", keys: "drop-isolated: true", refusal: "leaves nothing"},
	{commands: withMatrix, networks: "edgeless plain", flags: "--spectrum exact", keys: "spectrum: exact", refusal: "limited to 50000"},
	{commands: withMatrix, networks: "plain", flags: "--seed -1", keys: "seed: -1", refusal: "whole number"},
	{commands: "spectrum distance compare", networks: "weighted", flags: "--weights keep --matrix laplacian --columns from,to,r",
		keys: "weights: keep, matrix: laplacian, columns: [from, to, r]", refusal: "The same holds for weighted/t2.csv"},
	{commands: "fit", networks: "plain", flags: "--weights keep", keys: "weights: keep", refusal: "no weights"},
	{commands: "compare", networks: "weighted", flags: "--columns from,to,r", keys: "columns: [from, to, r]", refusal: "carries weights"},
	{commands: "compare", networks: "plain/t1?.txt plain/t[1-5].txt plain/t*.txt", flags: byOrder, keys: byOrderKeys, refusal: "list the files"},
	{commands: "compare", networks: "plain", flags: "--subjects subjects.csv --term grop", keys: "subjects: subjects.csv, tests: grop", refusal: "no column"},
	{commands: "compare", networks: "plain/t1?.txt", flags: "--subjects subjects.csv", keys: "subjects: subjects.csv", refusal: "drop-incomplete"},
	{commands: "compare", networks: "plain", flags: "--autocorrelate largest", keys: "autocorrelate: {statistic: largest}", refusal: "needs their times"},
	{commands: "compare", networks: "plain", flags: "--regions", keys: "regions: true", refusal: "needs a term"},
	{commands: "compare", networks: "swept", flags: "--weights keep --threshold 0.1,0.2", keys: "weights: keep, threshold: [0.1, 0.2]", refusal: "a sweep needs a term"},
}

// writeAgreementInputs writes rings of 60 vertices with chords: unweighted ones, which also have a vertex with only a
// loop, and ones with signed weights.
func writeAgreementInputs(t *testing.T, dir string) {
	random, table := rand.New(rand.NewPCG(1, 2)), "id,group,age,pair\n"
	for _, folder := range []string{"plain", "weighted", "swept"} {
		mustDo(t, os.Mkdir(filepath.Join(dir, folder), 0o755))
	}
	for i := 1; i <= 12; i++ {
		plain, weighted := ringEdges(60)+"60 60\n", "r,from,to\n"
		for v := range 57 {
			if random.IntN(4) <= i%2 {
				plain += fmt.Sprintln(v, v+2+random.IntN(58-v))
			}
			for step := 1; step <= 6; step++ {
				weighted += fmt.Sprintf("%.3f,v%d,v%d\n", random.Float64()-0.1, v, v+step)
			}
		}
		writeFile(t, dir, fmt.Sprintf("plain/t%d.txt", i), plain)
		writeFile(t, dir, fmt.Sprintf("swept/t%d.txt", i), regexp.MustCompile(`(?m)^(.*),(.*),(.*)$`).ReplaceAllString(strings.TrimPrefix(weighted, "r,from,to\n"), "$2 $3 $1"))
		if table += fmt.Sprintf("t%d,%c,%d.5,p%d\n", i, "ab"[i%2], 20+i*5%13, (i+1)/2); i <= 5 {
			writeFile(t, dir, fmt.Sprintf("weighted/t%d.csv", i), weighted)
		}
	}
	var large strings.Builder
	for v := range 4000 {
		fmt.Fprintln(&large, v%1000, random.IntN(1000))
	}
	for name, content := range map[string]string{
		"subjects.csv": table, "order.csv": "group\na\na\na\na\nb\nb\nb\nb\n", "large": large.String(), "weighted/README.md": "About",
		"bad1": "1 2\n2 3\nx\n", "bad2": "", "edgeless": "*Vertices 60000\n",
	} {
		writeFile(t, dir, name, content)
	}
}

var (
	logLine = regexp.MustCompile(`(?m)^time=.*\n`)
	// spelling is all by which the flag of an option differs from its key, and the place of that key.
	spelling = regexp.MustCompile(`study\.yaml:\d+: |--|: true|the key |[:\[\] ]`)
)

func TestEachCommandAgreesWithTheStudyThatSaysTheSame(t *testing.T) {
	t.Parallel()
	inputs := t.TempDir()
	writeAgreementInputs(t, inputs)
	for i, a := range agreements {
		for _, name := range strings.Fields(a.commands) {
			t.Run(name+strconv.Itoa(i), func(t *testing.T) {
				dir, twin := t.TempDir(), twins[name]
				mustDo(t, os.CopyFS(dir, os.DirFS(inputs)))
				if name == "fit" && !strings.Contains(a.flags, "--models") {
					twin.flags, twin.keys = twin.flags+" --models er", twin.keys+", candidates: er"
				}
				keys := fmt.Sprintf("{%s, networks: ['%s'], %s}", twin.keys, strings.ReplaceAll(a.networks, " ", "', '"), a.keys)
				args := slices.DeleteFunc(strings.Split(strings.Join([]string{name, a.networks, twin.flags, a.flags}, " "), " "), func(s string) bool { return s == "" })
				writeFile(t, dir, "study.yaml", keys)
				code := 0
				if a.refusal != "" {
					code = 2
				}
				command := specgrid(t, dir, args...).expect(t, code, cmp.Or(a.refusal, a.note))
				study := specgrid(t, dir, "run", "study.yaml", "--out", "out", "--json").expect(t, code)
				said, want := logLine.ReplaceAllString(study.stderr, ""), logLine.ReplaceAllString(command.stderr, "")
				if spelling.ReplaceAllString(said, "") != spelling.ReplaceAllString(want, "") || strings.Contains(said, " --") {
					t.Errorf("the study says\n%s\nand the command\n%s", said, want)
				}
				if code == 0 {
					twin.agree(t, dir, command, study)
				}
			})
		}
	}
}

func TestMistakesThatOnlyACommandLineCanHave(t *testing.T) {
	dir := t.TempDir()
	writeAgreementInputs(t, dir)
	// In this order a shell expands plain/t*.txt.
	const sorted = "plain/t1.txt plain/t10.txt plain/t11.txt plain/t12.txt plain/t2.txt plain/t3.txt plain/t4.txt plain/t5.txt "
	for line, want := range map[string]string{
		"compare " + sorted + byOrder:                                      "as when a shell sorts a pattern",
		"compare plain --subjects subjects.csv --within a --within b":      `takes one value, and already has "a"`,
		"compare plain --subjects subjects.csv --adjust age":               "--adjust needs --term",
		"compare plain --lags 3":                                           "--lags needs --autocorrelate",
		"compare plain --correlate largest --between group":                "--correlate needs --pairs",
		"compare plain --subjects subjects.csv --term group --adjust age,": "--adjust: give one line",
		"spectrum plain --density 0.1 --density 0.2":                       "takes one value",
		"run a.yaml --out a --out b":                                       "takes one value",
		"fit plain --candidate {model:":                                    "--candidate: this is not valid YAML",
		"fit plain --models er,er":                                         "--models: er is listed twice",
		"fit plain/t1.txt --memory 1MiB":                                   "more memory",
	} {
		if o := specgrid(t, dir, strings.Fields(line)...); o.code == 0 || !strings.Contains(o.stderr, want) {
			t.Errorf("%s: %+v, want %q", line, o, want)
		}
	}
}
