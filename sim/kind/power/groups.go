package power

import (
	"fmt"

	"specgrid/internal/group"
	"specgrid/internal/option"
	"specgrid/internal/text"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/participants"
	"specgrid/spectral/pilot"
)

// maxPilot bounds the networks of a pilot, since each simulated cohort reads all their distances.
const maxPilot = 2000

// pilotGroups returns the names and cells of the pilot's two groups, or says which assumption the pilot breaks.
func pilotGroups(s *design.Study) (names []string, members [2][]int, err error) {
	o := options(s)
	complete := o.Subjects.Complete(o.Pilot.Term)
	term := o.Subjects.Column(o.Pilot.Term).Of(complete)
	switch {
	case len(complete) > maxPilot:
		return nil, members, fmt.Errorf("its %d networks pass the limit of %d", len(complete), maxPilot)
	case term.Levels == nil:
		return nil, members, fmt.Errorf("%s holds numbers, and power is planned for two groups; give term a column of two groups", term.Name)
	case len(term.Levels) == 1:
		return nil, members, fmt.Errorf("all its subjects have the same %s, and power is planned for two groups", term.Name)
	case len(term.Levels) > 2:
		return nil, members, option.Errorf("%s has %d groups (%s), and power is planned for two; name the others in %s, and add %s",
			term.Name, len(term.Levels), text.Some(term.Levels), option.Named("missing"), participants.DropIncomplete)
	}
	for _, scans := range group.Split(complete, func(i int) string { return o.Subjects.Owners[i] }) {
		if len(scans) > 1 {
			return nil, members, fmt.Errorf("%s and %s belong to one subject, %.40q, and power is planned for one network a subject; keep one of each subject's networks",
				s.Cells[scans[0]].Network.Name, s.Cells[scans[1]].Network.Name, o.Subjects.Owners[scans[0]])
		}
	}
	for k, level := range term.Values {
		members[int(level)] = append(members[int(level)], complete[k])
	}
	for g, name := range term.Levels {
		if len(members[g]) < pilot.MinGroup {
			return nil, members, fmt.Errorf("the group %.40q has %s, and it takes %d to estimate a group's spread", name, text.Count(len(members[g]), "subject"), pilot.MinGroup)
		}
	}
	return term.Levels, members, nil
}
