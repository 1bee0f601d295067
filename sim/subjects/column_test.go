package subjects

import (
	"fmt"
	"strings"
	"testing"
)

// columnOf makes a table of one column, and lists its rows.
func columnOf(name string, cells []string) (t *Table, rows []int) {
	var all [][]string
	for row, cell := range cells {
		all, rows = append(all, []string{cell}), append(rows, row)
	}
	return NewTable("table", []string{name}, all), rows
}

func TestColumnsAreGroupsOrNumbersOrRefused(t *testing.T) {
	for _, c := range []struct {
		name, cells   string
		as            Type
		missing, want string
	}{
		{"x", "1|2|3|1", Unknown, "", "use groups: x or numbers: x"},
		{"x", "10|2|3|10", Groups, "", "groups: 2 (1), 3 (1), 10 (2)"},
		{"x", "0|1|0|1", Unknown, "", "groups: 0 (2), 1 (2)"},
		{"x", "1.125|2.250|3|4.5", Unknown, "", "numbers, from 1.125 to 4.5"},
		{"x", "+/+|+/-|+/+|+/-", Unknown, "", "groups: +/+ (2), +/- (2)"},
		{"x", "a|n/a||b", Unknown, "", "groups: a (1), b (1).[1 2]"},
		{"x", "none|high|none|high", Groups, "", "groups: high (2), none (2)"},
		{"x", "Aa|aa|Aa|aa", Groups, "", "groups: Aa (2), aa (2)"},
		{"x", "Control|control|case|case", Unknown, "", `:3: "control" in the column x is also spelled "Control"`},
		{"x", "31|45|89+|50", Unknown, "", `:4: "89+" in the column x is no number`},
		{"x", "3 kg|4 kg|5 kg|6 kg", Unknown, "", "as groups the column has 4 for 4"},
		{"x", "1,200|950|1,050|800", Unknown, "", "decimals or thousands"},
		{"x", "1.200|950|1.050|800", Numbers, "", "decimals or thousands"},

		// Codes for a missing value.
		{"iq", "-9999|95|99|120", Unknown, "", `:2: "-9999" in the column iq looks like a code for a missing value; use missing: -9999 if it is, and numbers: iq`},
		{"iq", "n/a|95|999|120", Unknown, "", "use missing: [n/a, 999] if"},
		{"iq", "-9999.0|95||120|99", Unknown, "-9999", "numbers, from 95 to 120.[0 2]"},
		{"iq", "-9999|95|999|120", Unknown, "-9999", "use missing: [-9999, 999] if"},
		{"iq", "-9999|95|n/a|120", Unknown, "-9999", "missing: [-9999, n/a] if it is missing"},
		{"iq", "-9999|95|93|120", Numbers, "", "numbers, from -9999 to 120"},
		{"iq", "99|95|88|77", Unknown, "", "numbers, from 77 to 99"},
		{"iq", "998|999|88|120", Unknown, "", "looks like a code"},
		{"age", "99|25|41|60", Unknown, "", "looks like a code"},
		{"age", "99|85|71|60", Unknown, "", "numbers, from 60 to 99"},
		{"age", "-1|25|41|60", Unknown, "", "looks like a code"},
		{"age", "-1|-9|41|60", Unknown, "", "looks like a code"},
		{"z", "-99|-1.5|0.3|2", Unknown, "", "looks like a code"},
		{"z", "-1|-0.5|0.3|2", Unknown, "", "numbers, from -1 to 2"},
		{"z", "-9|-4|3|12", Unknown, "", "numbers, from -9 to 12"},
		{"x", "-1|1|1|-1", Unknown, "", "groups: -1 (2), 1 (2)"},
		{"x", "1|1|-9999|1", Unknown, "", "and groups: x with missing: NA if it is a group"},
		{"x", "1|2|-9999|1", Groups, "", "looks like a code"},
		{"x", "1|2|999|1", Strata, "", "looks like a code"},
		{"x", "1|2|9|1", Unknown, "", "looks like a code"},
		{"x", "1|2|99|1", Groups, "NA", "groups: 1 (2), 2 (1), 99 (1)"},
		{"x", "a|b|-9999|a", Groups, "", "looks like a code"},
		{"x", "NA|EU|NA|EU", Unknown, "?", "groups: EU (2), NA (2)"},

		// Groups that are spelled like a missing value.
		{"drug", "None|SSRI|None|SNRI", Unknown, "", "use groups: drug if it is a group, and missing: None if it is missing"},
		{"drug", "None|SSRI|SNRI|SSRI", Unknown, "None", "groups: SNRI (1), SSRI (2).[0]"},
		{"drug", "-|SSRI|SNRI|SSRI", Unknown, "", "could be a group or a missing value"},
		{"gene", "wt|null|wt|null", Unknown, "", "could be a group or a missing value"},
		{"dose", "None|2.5|5|10", Unknown, "", "could be a group or a missing value"},
		{"dose", "None|2.5|5|10", Numbers, "", "numbers, from 2.5 to 10.[0]"},
		{"dose", "-|2.5|5|10", Unknown, "", "numbers, from 2.5 to 10.[0]"},
		{"amyloid", "-|+|n/a|+|-", Unknown, "", "groups: + (2), - (2).[2]"},
		{"amyloid", "-|+|-|+", Groups, "", "groups: + (2), - (2).[]"},

		// The spellings of BIDS.
		{"sex", "M|male|m|F|Female|O", Unknown, "", "groups: female (2), male (3), O (1)"},
		{"Gender", "M|male|F|F", Groups, "", "groups: F (2), male (2)"},
		{"handedness", "L|left|R|RIGHT|a|Ambidextrous", Unknown, "", "groups: ambidextrous (2), left (2), right (2)"},
		{"x", "M|male|F|F", Unknown, "", `"male" in the column x is also spelled "M"`},

		// Codes of groups, and whole numbers.
		{"site", "1|2|3|1", Numbers, "", "numbers, from 1 to 3"},
		{"SiteID", "101|205|330|417", Unknown, "", "use groups: SiteID or numbers: SiteID"},
		{"x", "1|20|7|12", Unknown, "", "the code of a group"},
		{"x", "100|200|300|100|200|300", Unknown, "", "the code of a group"},
		{"x", "34|58|41|29", Unknown, "", "numbers, from 29 to 58"},
		{"age_group", "1|2|3|1", Unknown, "", "the code of a group"},
		{"age", "1|2|3|5|1|2|3|5", Unknown, "", "numbers, from 1 to 5"},
		{"AgeAtScan", "6|17|9|6", Unknown, "", "numbers, from 6 to 17"},
		{"age_at_diagnosis", "6|17|9|6", Unknown, "", "numbers, from 6 to 17"},
		{"stage", "1|2|3|1", Unknown, "", "the code of a group"},
		{"pain_score", "0|2|3|1", Unknown, "", "numbers, from 0 to 3"},
	} {
		table, rows := columnOf(c.name, strings.Split(c.cells, "|"))
		if c.missing != "" {
			table.Missing = []string{c.missing}
		}
		column, err := table.Column(c.name, rows, c.as)
		got := message(t, err)
		if err == nil {
			got = fmt.Sprint(column.Describe(), column.Missing)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: %s, want %s", c.cells, got, c.want)
		}
	}
}
