package study

import (
	"errors"
	"fmt"
	"strings"

	"specgrid/internal/group"
	"specgrid/internal/lazy"
	"specgrid/internal/text"
	"specgrid/sim/design"
)

// fewAlike is the most networks with like messages that each get their own line.
const fewAlike = 3

var numberInText = lazy.Regexp(`-?\d[\d.]*(e[-+]\d+)?`)

// Notes says what was done to a study's networks. Many whose notes differ only in their numbers share a line.
func Notes(s *Study) (lines []string) {
	var noted []*design.Network
	for _, c := range s.Cells {
		if c.Network != nil && len(c.Network.Notes) > 0 {
			noted = append(noted, c.Network)
		}
	}
	said := func(n *design.Network) string { return strings.Join(n.Notes, "; ") }
	for _, alike := range group.Split(noted, func(n *design.Network) string { return numberInText().ReplaceAllString(said(n), "") }) {
		if len(alike) > fewAlike {
			lines = append(lines, fmt.Sprintf("%s (and %d like it): %s", alike[0].Name, len(alike)-1, said(alike[0])))
			continue
		}
		for _, n := range alike {
			lines = append(lines, n.Name+": "+said(n))
		}
	}
	return lines
}

func skippedNotes(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	return []string{text.Some(names) + ": skipped; name a file or folder to have it read"}
}

// refusal is an error that starts with the name of its file or network.
type refusal struct {
	name string
	err  error
}

// joinRefusals gives each cause its line. Many networks whose refusals differ only in their numbers share one.
func joinRefusals(all []refusal) error {
	const mostNamed = 100
	var lines []error
	for _, alike := range group.Split(all, func(r refusal) string {
		return numberInText().ReplaceAllString(strings.TrimPrefix(r.err.Error(), r.name), "")
	}) {
		if len(alike) > fewAlike {
			others := group.Distinct(alike[1:], func(r refusal) string { return r.name })
			lines = append(lines, fmt.Errorf("%w\nThe same holds for %s", alike[0].err, text.First(mostNamed, others)))
			continue
		}
		for _, r := range alike {
			lines = append(lines, r.err)
		}
	}
	return errors.Join(lines...)
}
