package report

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"flag"
	"io"
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"specgrid/internal/text"
	"specgrid/sim/table"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func parseCSV(t interface{ Fatal(...any) }, content []byte) [][]string {
	rows, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func line(rows ...table.Row) []byte {
	var b bytes.Buffer
	w := rowWriter{Writer: bufio.NewWriter(&b)}
	for _, row := range rows {
		w.write(row)
	}
	_ = w.Flush()
	return b.Bytes()
}

func TestTextIsNeverAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"er": "er", "p=0.3 neighbors=2": "p=0.3 neighbors=2", "within=0.8,0.5": "within=0.8,0.5", `a "b"`: `a "b"`, "": "",
		"=1+1": "'=1+1", "+cmd": "'+cmd", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", "-inf": "'-inf",
		"\t=1": `\t=1`, "a\r\n=1": `a\r\n=1`, "-0.5": "-0.5", "-1e-3": "-1e-3", "réseau": "réseau", "\xff": "\ufffd",
	} {
		if got := parseCSV(t, line(table.Row{}.Text(text).Int(1)))[0][0]; got != want {
			t.Errorf("%q is written as %q, want %q", text, got, want)
		}
	}
}

func TestRecordsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words, number := rapid.String().Draw(t, "text"), rapid.Float64().Draw(t, "number")
		rows := parseCSV(t, line(table.Row{}.Text(words).Number(number, math.NaN())))
		if len(rows) != 1 || len(rows[0]) != 3 || rows[0][2] != "" {
			t.Fatalf("read %q", rows)
		}
		if got, want := rows[0][0], text.Escape(words, text.IsControl); got != want && got != "'"+want {
			t.Errorf("text %q became %q", words, got)
		}
		if got, err := strconv.ParseFloat(rows[0][1], 64); err != nil || got != number {
			t.Errorf("number %v became %q", number, rows[0][1])
		}
	})
}

func TestFieldsThatRepeatOrChange(t *testing.T) {
	row := func(group string, x float64) table.Row {
		return table.Row{}.Text("p=0.3 m=2", group).Int(50).Number(x).Bool(x > 0)
	}
	first := row("", -1.5e-7)
	want := "p=0.3 m=2,,50,-1.5e-07,FALSE\np=0.3 m=2,\"a,b\",50,,FALSE\np=0.3 m=2,,50,0,FALSE\np=0.3 m=2,,50,Inf,TRUE\n"
	if got := string(line(first, row("a,b", math.NaN()), row("", 0), row("", math.Inf(1)))); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	discard := rowWriter{Writer: bufio.NewWriter(io.Discard)}
	if allocations := testing.AllocsPerRun(100, func() { first[3].Number++; discard.write(first) }); allocations > 0 {
		t.Errorf("%v allocations a row", allocations)
	}
}

func TestJSONIsOneObjectALine(t *testing.T) {
	var b bytes.Buffer
	if err := PrintJSON(&b, sample(t, hostile)); err != nil {
		t.Fatal(err)
	}
	first := map[any]map[string]any{}
	for line := range bytes.Lines(b.Bytes()) {
		var object map[string]any
		if err := json.Unmarshal(line, &object); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		if first[object["table"]] == nil {
			first[object["table"]] = object
		}
	}
	coverage, present := first["summary"]["coverage"]
	if first["run"]["run"] != "partial" || first["summary"]["truth"] != 0.1 || !present || coverage != nil || first["fits"]["network"] != hostile || first["networks"]["file"] != hostile {
		t.Errorf("got %v", first)
	}
}

func BenchmarkRow(b *testing.B) {
	w, row := rowWriter{Writer: bufio.NewWriter(io.Discard)}, table.Row{}.Text("ws", "p=0.3 neighbors=2", "l1-density").Int(0).Number(0)
	for b.Loop() {
		row[3].Number++
		row[4].Number = 1 / row[3].Number
		w.write(row)
	}
}
