package table

import "fmt"

// AddFindings adds sentences of one sort, such as one for each test. Of many it keeps the first few.
func (t *Tables) AddFindings(set ...string) {
	const most = 6
	if len(set) > most {
		set = append(set[:most-1:most-1], fmt.Sprintf("The tables have %d more like these.", len(set)-most+1))
	}
	t.Findings = append(t.Findings, set...)
}
