package subjects

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

func TestUsersTables(t *testing.T) {
	const sixAndSix = " [0 0 0 0 0 0 1 1 1 1 1 1]"
	for _, c := range []struct {
		table, names, column string
		as                   Type
		missing              []string
		want                 string
	}{
		{"participants", "plain/sub-%02d.csv", "group", Unknown, nil, "[control patient]" + sixAndSix},
		{"participants", "by-id.npz/sub-%02d", "group", Unknown, nil, "[control patient]" + sixAndSix},
		{"participants", "by-id.xlsx/sub-%02d", "group", Unknown, nil, "[control patient]" + sixAndSix},
		{"short-ids", "by-id.mat/S%d", "group", Unknown, nil, "[control patient]" + sixAndSix},
		{"participants", "two-variables/sub-%02d_connectivity.mat/count", "group", Unknown, nil, "[control patient]" + sixAndSix},
		{"participants", "stack-and-mean.mat/Z#%d", "group", Unknown, nil, "[control patient]" + sixAndSix},
		{"unpadded", "padded/sub-00500%02d.csv", "group", Unknown, nil, "[control patient]" + sixAndSix},
		{"coded", "sub-%02d.csv", "iq", Unknown, nil, "use missing: -9999"},
		{"coded", "sub-%02d.csv", "iq", Numbers, []string{"-9999"}, "[0 11] [] [0 95 93 93 95 99 120 127 116 115 116 0]"},
		{"sites", "sub-%02d.csv", "site", Unknown, nil, "use groups: site or numbers: site"},
		{"sex", "sub-%02d.csv", "sex", Unknown, nil, "[female male] [1 1 1 1 1 1 0 0 0 0 0 0]"},
		{"amyloid", "sub-%02d.csv", "amyloid", Unknown, nil, "[+ -] [1 1 1 1 1 1 0 0 0 0 0 0]"},
		{"amyloid", "sub-%02d.csv", "amyloid", Groups, nil, "[+ -] [1 1 1 1 1 1 0 0 0 0 0 0]"},
		{"drugs", "sub-%02d.csv", "drug", Unknown, nil, "use groups: drug if it is a group, and missing: None"},
		{"drugs", "sub-%02d.csv", "drug", Groups, nil, "[None SSRI Stimulant] [0 1 2 0 1 2 0 1 2 0 1 2]"},
	} {
		table, err := Read(filepath.Join("testdata", c.table+".tsv"), c.table, []string{c.column})
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for i := range 12 {
			names = append(names, fmt.Sprintf(c.names, i+1))
		}
		m, err := table.Match(names, nil)
		if err != nil || m.Unmatched != nil {
			t.Fatal(c.names, m, err)
		}
		table.Missing = c.missing
		column, err := table.Column(c.column, m.Rows, c.as)
		got := message(t, err)
		if err == nil {
			got = fmt.Sprint(column.Missing, column.Levels, column.Values)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s and %s: %s, want %s", c.table, c.names, got, c.want)
		}
	}
}

// Each shape spells a subject's number as an id and as a name, where the second number is that of a run.
var shapes = [][2]string{
	{"sub-%02d", "dir/sub-%02[1]d_run-%d.csv"}, {"sub-%02d", "by-id.npz/sub-%02[1]d"}, {"S%d", "by-id.mat/S%[1]d"},
	{"%d", "sub-%07[1]d_run-%d.csv"}, {"%d", "S%03[1]d.txt.gz"}, {"sub-%03d", "sub-%[1]d/ses-%d/net.npy"},
	{"%d", "s%02[1]d_run-%d.csv"}, {"p.%d", "p.%[1]d"}, {"sub-%02d", "two/sub-%02[1]d_conn.mat/count"},
}

func TestShufflingNeverChangesWhoIsPairedWithWhom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SampledFrom(shapes).Draw(t, "shape")
		people := rapid.SliceOfNDistinct(rapid.IntRange(1, 60), 6, 30, rapid.ID).Draw(t, "people")
		var rows [][]string
		for row, person := range rapid.Permutation(people).Draw(t, "rows") {
			age := rapid.IntRange(1, 60).Draw(t, "age")
			rows = append(rows, []string{strconv.Itoa(row + 1), strconv.Itoa(age), fmt.Sprintf(shape[0], person), fmt.Sprint("person", person, "a")})
		}
		var names []string
		for _, person := range people {
			names = append(names, fmt.Sprintf(shape[1], person, rapid.IntRange(1, 2).Draw(t, "run")))
		}
		m, err := NewTable("table", []string{"row", "age", "participant_id", "truth"}, rows).Match(names, nil)
		if err != nil || m.Unmatched != nil {
			t.Fatal(names, m, err)
		}
		for i, row := range m.Rows {
			if rows[row][3] != fmt.Sprint("person", people[i], "a") {
				t.Fatalf("%s got the row %v", names[i], rows[row])
			}
		}
	})
}

func TestCodesAreRefusedAndMeasurementsAreNotWhateverTheData(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		read := func(name string, values []int, missing ...string) (Column, error) {
			var cells []string
			for _, x := range values {
				cells = append(cells, strconv.Itoa(x))
			}
			table, rows := columnOf(name, cells)
			table.Missing = missing
			return table.Column(name, rows, Unknown)
		}
		draw := func(low, high int) []int {
			values := append(rapid.SliceOfN(rapid.IntRange(low, high), 5, 80).Draw(t, "values"), low, low+1, high)
			return rapid.Permutation(values).Draw(t, "order")
		}
		if _, err := read(rapid.SampledFrom([]string{"site", "x"}).Draw(t, "name"), draw(1, rapid.IntRange(3, 20).Draw(t, "sites"))); err == nil {
			t.Fatal("codes were taken without a word")
		}
		for _, c := range []struct {
			name      string
			low, high int
		}{{"age", 1, 5}, {"age", 6, 17}, {"Age", 18, 90}, {"FIQ", 70, 140}, {"score", 0, 10}} {
			values := draw(c.low, c.high)
			if column, err := read(c.name, values); err != nil || column.Levels != nil {
				t.Fatal(c.name, column, err)
			}
			code := rapid.SampledFrom([]int{-9999, -999, -99, -9, -1, 888, 999, 9999}).Draw(t, "code")
			at := rapid.IntRange(0, len(values)).Draw(t, "at")
			values = slices.Insert(values, at, code)
			if _, err := read(c.name, values); err == nil {
				t.Fatal(code, "was taken as a value")
			}
			if column, err := read(c.name, values, strconv.Itoa(code)); err != nil || !slices.Equal(column.Missing, []int{at}) {
				t.Fatal(column, err)
			}
		}
	})
}

func FuzzReadMatchColumn(f *testing.F) {
	f.Add("id,x\n1,-9999\n2,None\n3,+\n", "sub-01_ses-1.csv sub-02_ses-1.csv a.mat/3", "", uint8(0))
	f.Add("subject\tsession\tx\na\t1\tM\na\t2\tmale\n", "a_ses-1 a_ses-2", "subject,session", uint8(1))
	f.Add("file;x\n/d/a.csv;1,5\nb;2\n", "s.npy#1 s.npy#2", "order", uint8(2))
	path := filepath.Join(f.TempDir(), "table")
	f.Fuzz(func(t *testing.T, content, networks, by string, as uint8) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		table, err := Read(path, "table", []string{"x"})
		if err != nil {
			return
		}
		names := strings.Split(networks, " ")
		m, err := table.Match(names, strings.FieldsFunc(by, func(r rune) bool { return r == ',' }))
		if err != nil {
			return
		}
		if len(m.Rows) != len(names) || len(m.Subjects) != len(names) || slices.Contains(m.Rows, -1) && m.Unmatched == nil {
			t.Fatalf("%q are matched as %+v", names, m)
		}
		rows := slices.DeleteFunc(m.Rows, func(row int) bool { return row < 0 })
		if column, err := table.Column("x", rows, Type(as%4)); err == nil && (len(column.Values) != len(rows) || column.Describe() == "") {
			t.Fatalf("%d rows gave %+v", len(rows), column)
		}
	})
}
