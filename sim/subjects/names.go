package subjects

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"specgrid/spectral/graph/format"
)

// fileName is the keys under which a network may be listed, from the surest kind to the least sure.
type fileName struct {
	network string
	keys    [4][]string
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(format.Tidy(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// key spells an id or a path without its letter case and punctuation.
func key(text string) string { return strings.Join(words(text), " ") }

// listedAs returns the keys of a cell. A path is also listed by its file alone, since the table may have been made elsewhere.
func listedAs(cell string) []string {
	if key(cell) == "" {
		return nil
	}
	if i := strings.LastIndexAny(cell, `/\`); i >= 0 && path.Ext(cell[i+1:]) != "" {
		return []string{key(cell), "/" + key(cell[i+1:])}
	}
	return []string{key(cell)}
}

func newFileNames(networks []string) []fileName {
	// The folders that all networks share tell none apart.
	shared := path.Dir(networks[0]) + "/"
	for _, network := range networks {
		for !strings.HasPrefix(network, shared) {
			shared = shared[:strings.LastIndex(shared[:len(shared)-1], "/")+1]
		}
	}
	names := make([]fileName, len(networks))
	for i, network := range networks {
		name := &names[i]
		name.network = network
		for parts := strings.Split(network, "/"); len(parts) > 0; parts = parts[1:] {
			name.keys[0] = append(name.keys[0], key(strings.Join(parts, "/")))
		}
		name.keys[3] = []string{"/" + key(path.Base(network))}
		// The number of a graph in its file is no id.
		file := stackSuffix.ReplaceAllString(strings.TrimPrefix(network, shared), "")
		if file == strings.TrimPrefix(network, shared) {
			base := strings.TrimSuffix(path.Base(file), ".gz")
			name.keys[0] = append(name.keys[0], key(strings.TrimSuffix(base, path.Ext(base))))
			name.keys[1], name.keys[2] = phrases(path.Base(file)), phrases(file)
		}
	}
	return names
}

// phrases returns each run of whole words.
func phrases(text string) (all []string) {
	const longest = 12
	w := words(text)
	for from := range w {
		for to := from + 1; to <= min(len(w), from+longest); to++ {
			all = append(all, strings.Join(w[from:to], " "))
		}
	}
	return all
}

// rows returns, in order, the rows that are listed under the surest kind of key that lists any.
func (f fileName) rows(rowsOf map[string][]int) (rows []int) {
	for _, keys := range f.keys {
		for _, key := range keys {
			rows = append(rows, rowsOf[key]...)
		}
		if len(rows) > 0 {
			break
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}
