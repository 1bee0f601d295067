package participants

import (
	"fmt"
	"slices"

	"specgrid/internal/option"
	"specgrid/sim/design"
	"specgrid/sim/study"
	"specgrid/sim/subjects"
)

// The values of the option missing-regions.
const (
	dropRegions    = "drop"
	isolateRegions = "isolate"
)

// settleMissingRegions sees to the regions that some matrices lack: by a row and column of missing values, or by having
// none of that name. If those matrices are of one group, a test would find only that they have fewer vertices with edges.
func (in *Input) settleMissingRegions(s *design.Study) error {
	lists := slices.DeleteFunc(in.vertices.of(s.Cells), func(l *vertexList) bool { return !l.isMatrix })
	if len(lists) == 0 || in.missingRegions == isolateRegions {
		return nil
	}
	if in.droppedNote != "" {
		in.Subjects.Notes = append(in.Subjects.Notes, in.droppedNote)
		return nil
	}
	unmatched := checkCorrespondence(lists)
	var regions []string
	if unmatched == nil {
		regions = allNames(lists)
	}
	lacking := map[*vertexList][]string{}
	var lacked []string
	for _, l := range lists {
		lacking[l] = l.absent(regions)
		for _, v := range l.unmeasured {
			lacking[l] = append(lacking[l], l.names[v])
		}
		lacked = append(lacked, without(lacking[l], lacked)...)
	}
	if regions != nil {
		lacked = without(regions, without(regions, lacked)) // In the order of the vertices.
	}
	switch {
	case len(lacked) == 0:
		return nil
	case in.missingRegions == dropRegions && unmatched != nil:
		return fmt.Errorf("missing regions can be dropped only where vertices correspond, but %w", unmatched)
	case in.missingRegions == dropRegions:
		return in.drop(s, regions, lacked)
	}
	var networks []string
	alike := true
	for _, c := range s.Cells {
		some := lacking[in.vertices.byNetwork[c.Network]]
		if alike = alike && len(some) == len(lacked); len(some) > 0 {
			networks = append(networks, c.Network.Name)
		}
	}
	if alike {
		return nil // Regions that all lack make no difference between any.
	}
	return option.Errorf("%d of the %d networks have no data for some of the regions %s, which alone would set them apart: %s\n"+
		"Use %s to leave these regions out of every network, or %s to take the networks as they are",
		len(networks), len(s.Cells), subjects.Some(lacked), subjects.Some(networks),
		option.Named("missing-regions", dropRegions), option.Named("missing-regions", isolateRegions))
}

// drop has the networks read again without some regions, since a density counts the pairs of those that are left.
func (in *Input) drop(s *design.Study, regions, lacked []string) error {
	left := without(regions, lacked)
	if len(left) < 2 {
		return fmt.Errorf("all networks have data for only %d of the %d regions; leave out the networks that lack the most", len(left), len(regions))
	}
	in.vertices = vertexLists{left: left}
	in.droppedNote = fmt.Sprintf("Left out of every network, as some lack them: %d of the %d regions (%s).", len(lacked), len(regions), subjects.Some(lacked))
	s.Files.Without = func(inFile []string, n int) (dropped []int) {
		names, _ := spell(inFile, n)
		for v, name := range names {
			if slices.Contains(lacked, name) {
				dropped = append(dropped, v)
			}
		}
		return dropped
	}
	return study.ErrReadAgain
}
