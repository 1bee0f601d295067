package report

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"specgrid/internal/safefile"
	"specgrid/sim/table"
)

func TestANewSheetIsDescribedByItsValuesAndTheUsersFilesAreNot(t *testing.T) {
	dir := t.TempDir()
	var tables table.Tables
	for _, name := range []string{"new", "replaced", "removed"} {
		sheet := table.Sheet{Name: name, Columns: "id,blank,gap,count,huge,whole,sometimes,yes"}
		table.AddRows(&tables, sheet, []table.Row{table.Row{}.Int(1), table.Row{}.Number(math.NaN())}, func(sometimes table.Row) table.Row {
			return append(table.Row{}.Text("007", "").Number(math.NaN()).Int(1, 1<<31).Number(1), sometimes...).Bool(true)
		})
	}
	write := func() error {
		var d Drafts
		defer d.Discard()
		for _, s := range sheets(&tables) {
			if err := d.addSheet(dir, s); err != nil {
				return err
			}
		}
		return errors.Join(d.addColumns(dir), d.Commit())
	}
	put := func(name string, content []byte) error { return os.WriteFile(filepath.Join(dir, name), content, 0o666) }
	err := errors.Join(write(), write(), put("copy.csv", read(t, dir, "new.csv")), put("replaced.csv", []byte("id,age\n1,2\n")),
		os.Remove(filepath.Join(dir, "removed.csv")))
	if err != nil {
		t.Fatal(err)
	}
	want := []Description{{Name: "new", Columns: []string{"id", "blank", "gap", "count", "huge", "whole", "sometimes", "yes"},
		Types: []string{"text", "text", "number", "integer", "number", "number", "number", "boolean"}}}
	if got, err := Describe(dir); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}

	tables.Sheets = nil
	if err := errors.Join(put(columnsFile, []byte("mine")), write()); !errors.Is(err, safefile.ErrForeign) || string(read(t, dir, columnsFile)) != "mine" {
		t.Errorf("the user's file was not kept: %v", err)
	}
}
