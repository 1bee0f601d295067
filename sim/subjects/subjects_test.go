package subjects

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func tableOf(t *testing.T, content string, wanted ...string) (*Table, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "table")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path, "table", wanted)
}

func workbook(t *testing.T, sheets map[string][][]any) string {
	t.Helper()
	book := excelize.NewFile()
	for name, rows := range sheets {
		_, err := book.NewSheet(name)
		for i := 0; i < len(rows) && err == nil; i++ {
			err = book.SetSheetRow(name, fmt.Sprint("A", i+1), &rows[i])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func TestEveryWayToSaveATableReadsTheSame(t *testing.T) {
	rows := [][]any{{"Study 4"}, {}, {"id", "group", "age"}, {"sub-1", "b", 8.5}, {"sub-10", "a", 30}, {"sub-2", "b", 11}}
	for name, content := range map[string]string{
		"csv":        "id,group,age\nsub-1,b,8.5\nsub-10,a,30\nsub-2,b,11\n",
		"bids":       "participant_id\tage\thand\tgroup\nsub-10\t30\tn/a\ta\nsub-2\t11\tn/a\tb\nsub-1\t8.5\tleft\tb\n",
		"german":     "\ufeffStudie 4;;\r\n;;\r\nID;Group ;AGE\r\nSUB-1;b;8,5\r\n;;\r\nSUB-10;a;30\r\nSUB-2;b;11",
		"r":          `"","id","group","age"` + "\n" + `"2","sub-1","b",8.5` + "\n" + `"1","sub-10","a",30` + "\n" + `"10","sub-2","b",11`,
		"file names": "age,scan,group\n8.5,sub-1_ses-2.csv,b\n30,data\\sub-10_ses-1.csv,a\n11,sub-2_ses-1,b\n",
		"workbook":   workbook(t, map[string][][]any{"Legend": {{"column", "meaning"}, {"age", "years"}}, "Data": rows}),
	} {
		table, err := tableOf(t, content, "group", "age")
		if err != nil {
			t.Fatal(name, err)
		}
		m, err := table.Match([]string{"data/sub-10_ses-1.csv", "data/sub-1_ses-2.csv", "data/sub-2_ses-1.csv"}, nil)
		if err != nil || m.Unmatched != nil {
			t.Fatal(name, m, err)
		}
		group, groupErr := table.Column("group", m.Rows, Unknown)
		age, ageErr := table.Column("age", m.Rows, Unknown)
		if got := fmt.Sprint(group.Levels, group.Values, age.Levels, age.Values, groupErr, ageErr); got != "[a b] [0 1 1] [] [30 8.5 11] <nil> <nil>" {
			t.Error(name, got)
		}
	}
}

func TestMatching(t *testing.T) {
	for _, c := range []struct{ table, networks, by, want string }{
		{"id,x\nb,1\na,1", "d/a/net.csv d/b/net.csv", "", "[1 0] []"},
		{"id,x\n2,1\n1,1", "run-2/1.csv run-2/2.csv", "", "[1 0] []"},
		{"file,x\nx_a.csv,1\na.csv,1", "a.csv x_a.csv", "", "[1 0] []"},
		{"file,x\n/scans/b.csv,1\n/scans/a.csv,1", "a.csv b.csv", "", "[1 0] []"},
		{"id,x\n2,1\n1,1", "s.npy#1 s.npy#2", "", "[0 1] []"},
		{"file,x\ns.npy#2,1\ns.npy#1,1", "s.npy#1 s.npy#2", "", "[1 0] []"},
		{"id,x\nb,1\na,1", "a.csv b.csv", "order", "[0 1] []"},
		{"id,x\nb,1\na,1", "s10.csv s2.csv", "order", "[0 1] []"},
		{"id,visit\ns1,post\ns1,pre", "s1_pre.csv s1_post.csv", "id,visit", "[1 0] []"},
		{"id,x\nsub-1,a\nsub-3,a", "sub-1.csv sub-10.csv", "", `[0 -1] [no row for sub-10.csv no network for "sub-3" on line 3]`},
		{"no,id\n1,s-2\n2,s-3", "s-1.csv s-2.csv", "", `[-1 0] [no row for s-1.csv no network for "s-3" on line 3]`},
		{"id,x\na,1\nb,1\na,2", "a.csv b.csv", "", `a.csv fits "a" on line 2 and "a" on line 4`},
		{"id,x\ns1,1\ns2,1", "s1_pre.csv s1_post.csv", "", `"s1" on line 2 fits s1_pre.csv and s1_post.csv`},
		{"id,x\n1,a\n2,a", "sub-1_ses-2.csv sub-2_ses-2.csv", "", `fits "1" on line 2 and "2" on line 3`},
		{"id,old_id\n1,2\n2,1", "1.csv 2.csv", "", "by id or by old_id"},
		{"id,x\n1,a\n2,a", "s01.csv s02.csv", "", "no column of table holds the names"},
		{"id,x\n1,a\n2,a", "s.npy#1 s.npy#2 s.npy#3", "", "2 rows for 3 networks"},
		{"id,x\na,1\na,2", "s.npy#1 s.npy#2", "", `"a" on line 3 repeats`},
		{"id,x\na,1\na,2", "s.npy#1 s.npy#2", "order", "[0 1] []"},
	} {
		table, err := tableOf(t, c.table)
		if err != nil {
			t.Fatal(err)
		}
		m, err := table.Match(strings.Fields(c.networks), strings.Fields(strings.ReplaceAll(c.by, ",", " ")))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(m.Rows, m.Unmatched)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q and %s: %s, want %s", c.table, c.networks, got, c.want)
		}
	}
}

func TestColumnsAreGroupsOrNumbersOrRefused(t *testing.T) {
	for _, c := range []struct {
		cells string
		as    Type
		want  string
	}{
		{"1|2|3|1", Unknown, "numbers, from 1 to 3"},
		{"10|2|3|10", Groups, "groups: 2 (1), 3 (1), 10 (2)"},
		{"0|1|0|1", Unknown, "groups: 0 (2), 1 (2)"},
		{"1.125|2.250|3|4.5", Unknown, "numbers, from 1.125 to 4.5"},
		{"+/+|+/-|+/+|+/-", Unknown, "groups: +/+ (2), +/- (2)"},
		{"a|n/a||b", Unknown, "groups: a (1), b (1).[1 2]"},
		{"none|high|none|high", Groups, "groups: high (2), none (2)"},
		{"Aa|aa|Aa|aa", Groups, "groups: Aa (2), aa (2)"},
		{"Control|control|case|case", Unknown, `:3: "control" in the column x is also spelled "Control"`},
		{"31|45|89+|50", Unknown, `:4: "89+" in the column x is no number`},
		{"3 kg|4 kg|5 kg|6 kg", Unknown, "as groups the column has 4 for 4"},
		{"1,200|950|1,050|800", Unknown, "decimals or thousands"},
		{"1.200|950|1.050|800", Numbers, "decimals or thousands"},
	} {
		table, err := tableOf(t, "id;x\ns;"+strings.ReplaceAll(c.cells, "|", "\ns;"), "x")
		if err != nil {
			t.Fatal(err)
		}
		column, err := table.Column("x", []int{0, 1, 2, 3}, c.as)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(column.Describe(), column.Missing)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: %s, want %s", c.cells, got, c.want)
		}
	}
}

func TestAnAmbiguousTableIsRefused(t *testing.T) {
	rows := [][]any{{"id", "age"}, {"a", 1}}
	for pair := range slices.Chunk([]string{
		"id,age\na,8,5\nb,9\n", "the row has 3 cells",
		"id site age\na 7 30\nb 9\n", "the row has 2 cells",
		"id,age,Age\na,1,2\n", "two columns named",
		"id,years\na,1\n", "its columns are id, years",
		"id,age\n", "needs a header",
		workbook(t, map[string][][]any{"One": rows, "Two": rows}), "could both hold",
	}, 2) {
		table, err := tableOf(t, pair[0], "age")
		if err == nil {
			_, err = table.Find("age")
		}
		if err == nil || !strings.Contains(err.Error(), pair[1]) {
			t.Errorf("%v, want %s", err, pair[1])
		}
	}
}
