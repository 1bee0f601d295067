package format

// tally is a column of cells with a list of their values. Vertices recur, so a test is far quicker on the values.
type tally struct {
	cells []string
	// values has each text once, and counts says how many cells hold it.
	values []string
	counts []int
	// indexOf gives the place in values of a text, and indexes that of each cell.
	indexOf map[string]int32
	indexes []int32
}

func tallyOf(cells []string) *tally {
	t := &tally{cells: cells, indexOf: make(map[string]int32, len(cells)/4), indexes: make([]int32, len(cells))}
	var index int32
	for i, cell := range cells {
		if i == 0 || cell != cells[i-1] {
			var known bool
			if index, known = t.indexOf[cell]; !known {
				index = int32(len(t.values))
				t.indexOf[cell], t.values, t.counts = index, append(t.values, cell), append(t.counts, 0)
			}
		}
		t.indexes[i] = index
		t.counts[index]++
	}
	return t
}

func (t *tally) has(text string) bool {
	_, known := t.indexOf[text]
	return known
}

// howMany counts the cells that pass a test.
func (t *tally) howMany(test func(string) bool) (n int) {
	for i, value := range t.values {
		if test(value) {
			n += t.counts[i]
		}
	}
	return n
}

func (t *tally) most(test func(string) bool) bool { return 2*t.howMany(test) > len(t.cells) }

func (t *tally) distinct() bool { return len(t.values) == len(t.cells) }

// tally returns that of a column of the sample.
func (e *edgeReader) tally(i int) *tally {
	if e.tallies[i] == nil {
		e.tallies[i] = tallyOf(column(e.sampled, i))
	}
	return e.tallies[i]
}
