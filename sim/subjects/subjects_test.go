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
