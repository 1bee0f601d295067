package participants

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"specgrid/internal/group"
	"specgrid/sim/design"
	"specgrid/sim/study"
)

// vertexList is the vertices that some networks have in common.
type vertexList struct {
	// first names the first of those networks.
	first string
	// names has the file's names, each made unlike the others, or else numbers from 1.
	names []string
	// named says that the file gives names, and repeated that some of those are equal or empty.
	named, repeated bool
	// unmeasured holds the vertices whose whole row and column are missing.
	unmeasured              []int
	isMatrix, holdsIsolated bool
}

// vertexLists keeps each distinct list once.
type vertexLists struct {
	byNetwork map[*design.Network]*vertexList
	byDigest  map[[32]byte]*vertexList
	// left holds, once regions are dropped, those that are left.
	left []string
}

// spell returns the names of a vertexList.
func spell(inFile []string, n int) (names []string, repeated bool) {
	uses := map[string]int{}
	for _, name := range inFile {
		uses[name]++
	}
	for v := range n {
		switch number := strconv.Itoa(v + 1); {
		case inFile == nil:
			names = append(names, number)
		case inFile[v] == "" || uses[inFile[v]] > 1:
			names, repeated = append(names, strings.TrimSpace(inFile[v]+" (vertex "+number+")")), true
		default:
			names = append(names, inFile[v])
		}
	}
	return names, repeated
}

func (all *vertexLists) add(network *design.Network, g study.Network) {
	if all.byNetwork == nil {
		all.byNetwork, all.byDigest = map[*design.Network]*vertexList{}, map[[32]byte]*vertexList{}
	}
	names, n := g.VertexNames(), g.Vertices
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %v %v %v %v", names, n, g.Missing, g.IsMatrix, g.HoldsIsolated))
	if all.byDigest[digest] == nil {
		l := &vertexList{first: g.Name, named: names != nil, unmeasured: g.Missing, isMatrix: g.IsMatrix, holdsIsolated: g.HoldsIsolated}
		// Regions that are known by their places keep their numbers when others are dropped.
		if l.names, l.repeated = spell(names, n); (!l.named || l.repeated) && len(all.left) == n {
			l.names = all.left
		}
		all.byDigest[digest] = l
	}
	all.byNetwork[network] = all.byDigest[digest]
}

// of returns the distinct lists of the cells that have one.
func (all *vertexLists) of(cells []design.Cell) []*vertexList {
	lists := group.Distinct(cells, func(c design.Cell) *vertexList { return all.byNetwork[c.Network] })
	return slices.DeleteFunc(lists, func(l *vertexList) bool { return l == nil })
}

// allNames returns the names of the longest list, and then the others. The order of the lists does not matter.
func allNames(lists []*vertexList) []string {
	var names []string
	for _, l := range slices.SortedFunc(slices.Values(lists), func(a, b *vertexList) int {
		return cmp.Or(len(b.names)-len(a.names), slices.Compare(a.names, b.names))
	}) {
		names = append(names, without(l.names, names)...)
	}
	return names
}

// onlyCounts says whether a matrix has names such as V1, V2, V3, which R and pandas give to rows without any.
func (l *vertexList) onlyCounts() bool {
	prefix := strings.TrimRight(l.names[0], "01")
	first, err := strconv.Atoi(l.names[0][len(prefix):])
	for v, name := range l.names {
		if name != prefix+strconv.Itoa(first+v) {
			return false
		}
	}
	return l.isMatrix && err == nil && first <= 1
}

// absent returns those of some names that the list lacks.
func (l *vertexList) absent(names []string) []string { return without(names, l.names) }

// without returns the names that are not among some others.
func without(names, others []string) []string {
	taken := map[string]bool{}
	for _, name := range others {
		taken[name] = true
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return taken[name] })
}

// checkCorrespondence says why the vertices of the networks cannot be matched, by name or else by place.
func checkCorrespondence(lists []*vertexList) error {
	a := lists[0]
	for _, b := range lists[1:] {
		switch {
		case a.named && !b.named:
			return fmt.Errorf("%s names its vertices and %s does not", a.first, b.first)
		case b.named && !a.named:
			return fmt.Errorf("%s names its vertices and %s does not", b.first, a.first)
		case (!a.named || a.onlyCounts() && b.onlyCounts()) && len(a.names) != len(b.names):
			return fmt.Errorf("%s has %d and %s has %d, without names", a.first, len(a.names), b.first, len(b.names))
		case (a.repeated || b.repeated) && !slices.Equal(a.names, b.names):
			return fmt.Errorf("%s and %s differ in their vertices' names, of which some are equal or empty", a.first, b.first)
		case 2*len(b.absent(a.names)) > len(a.names) && 2*len(a.absent(b.names)) > len(b.names):
			return fmt.Errorf("%s and %s have few names of vertices in common", a.first, b.first)
		}
	}
	return nil
}
