package figure

import (
	"bytes"
	"slices"
	"strconv"
	"testing"

	"specgrid/sim/table"
)

func TestLabelsThatFindNoRoomAreLeftOutLaterOnesFirst(t *testing.T) {
	line := table.Line{X: slices.Repeat([]float64{0.5}, 20), Y: slices.Repeat([]float64{0.5}, 20)}
	for i := range line.X {
		line.Labels = append(line.Labels, "crowd"+strconv.Itoa(i))
	}
	line.X, line.Y, line.Labels = append(line.X, 1), append(line.Y, 1), append(line.Labels, "<corner>")
	pages, err := Pages(table.Figure{Tall: true, Panels: []table.Panel{{X: table.Axis{High: 1}, Y: table.Axis{High: 1}, Lines: []table.Line{line}}}})
	if err != nil {
		t.Fatal(err)
	}
	for _, svg := range [][]byte{pages[0].SVG(), pages[0].Narrow().SVG()} {
		if count := bytes.Count(svg, []byte("crowd")); count < 2 || count > len(sides) || !bytes.Contains(svg, []byte("crowd0<")) || !bytes.Contains(svg, []byte("&lt;corner")) {
			t.Errorf("%d of the crowd are labelled in\n%s", count, svg)
		}
	}
}
