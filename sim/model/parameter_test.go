package model

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
)

func TestBadValuesNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"er 5":                     "er needs p: give a number from 0 to 1",
		"er 5 p=1.5":               "p cannot be 1.5: give a number from 0 to 1",
		"er 5 p=NaN":               "p cannot be NaN",
		"grg 5 r=Inf":              "r cannot be +Inf: give a number of at least 0",
		"er 5 q=1":                 `er has no parameter "q": it takes p`,
		"er 5 p=1 P=0":             "p is given twice",
		"er 5 0.5":                 "is not NAME=VALUE",
		"dr 5 d=1.5":               "give a whole number",
		"dr 5 d=3":                 "no such graph: n·d = 5·3 is odd",
		"dr 6 d=6":                 "no such graph: d = 6 needs more than 6 vertices",
		"fixed-degree 5 degrees=3": "no such graph: n·d = 5·3 is odd",

		"bm 5 within=1 between=0":                    "either sizes or blocks",
		"bm 5 sizes=5 blocks=1 within=1 between=0":   "either sizes or blocks",
		"bm 5 sizes=2,2 within=1 between=0":          "sizes add up to 4 but n is 5",
		"bm 5 blocks=6 within=1 between=0":           "no such graph: 5 vertices do not fill 6 blocks",
		"bm 5 blocks=2 within=1,1,1 between=0":       "within has 3 numbers for 2 blocks",
		"bm 5 blocks=3 within=1 between=0,1;1,0":     "between has 2 rows for 3 blocks",
		"bm 5 blocks=2 within=1 between=0,1;0,0":     "make row 1, column 2 equal to row 2, column 1",
		"bm 5 blocks=2 within=1 between=0,1,1;0":     "wrong shape",
		"torus 2000000 r=0.1 dimension=100":          "passes the limit",
		"sbm 5 within=1 between=0":                   "either shares or blocks",
		"sbm 5 shares=0,0 within=1 between=0":        "shares are all 0",
		"chung-lu 5 degrees=1,1":                     "degrees has 2 numbers but n is 5",
		"chung-lu 2 degrees=1,1 exponent=3":          "leave exponent out",
		"fixed-degree 3 degrees=1,1,1":               "no such graph: degrees add up to 3",
		"sgbm 2 r_within=0.1 r_between=0.1 blocks=3": "no such graph",
	} {
		p, err := parsePoint(text)
		if err == nil {
			_, err = p.model.New(p.n, p.values)
		}
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrImpossible) != strings.HasPrefix(want, "no such graph") {
			t.Errorf("%s: error %v, want %q", text, err, want)
		}
	}
}

func TestCompleteChecksNamesAndShapes(t *testing.T) {
	for _, values := range []Values{
		{"within": {}, "between": {0}},
		{"within": {0}, "between": {0, 0, 0}},
		{"within": {0}, "between": {0}, "blocks": {1, 2}},
		{"within": {0}, "between": {0}, "p": {0}},
	} {
		if _, err := blockModel.Complete(values); err == nil {
			t.Errorf("%v was accepted", values)
		}
	}
}

func TestCompleteCopies(t *testing.T) {
	given := Values{"p": {0.3}}
	values, _ := wattsStrogatz.Complete(given)
	values["p"][0], values["neighbors"][0] = 1, 9
	if again, _ := wattsStrogatz.Complete(given); wattsStrogatz.Format(again) != "p=0.3 neighbors=2" {
		t.Errorf("got %v", again)
	}
}

func TestFormatReadsBack(t *testing.T) {
	const text = "sizes=1000000,2 within=0.30000000000000004,1e-09 between=0,0.00001;0.00001,0"
	values, err := blockModel.Parse(strings.Fields(text), plainNumber)
	if got := blockModel.Format(values); err != nil || got != text {
		t.Errorf("got %q, %v", got, err)
	}
	if got := erdosRenyi.Format(Values{"p": {math.Copysign(0, -1)}}); got != "p=0" {
		t.Errorf("negative zero is written %q", got)
	}
}

func TestBlocks(t *testing.T) {
	sizes, p := blocksOf(8, Values{"blocks": {3}, "within": {0.1, 0.2, 0.3}, "between": {0.5}})
	if want := [][]float64{{0.1, 0.5, 0.5}, {0.5, 0.2, 0.5}, {0.5, 0.5, 0.3}}; !reflect.DeepEqual(sizes, []int{3, 3, 2}) || !reflect.DeepEqual(p, want) {
		t.Errorf("got %v and %v", sizes, p)
	}
	if n := blockModel.Size(Values{"sizes": {3, 4}}); n != 7 {
		t.Errorf("sizes 3 and 4 imply n = %d", n)
	}
}

func TestRegisterRefusesATakenName(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("ER was registered beside er")
		}
	}()
	Register(&Model{Name: "ER", New: erdosRenyi.New})
}
