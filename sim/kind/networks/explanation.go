package networks

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// verdict says what was selected and why, and which estimates to doubt.
func (r Result) verdict() []string {
	m := r.selection()
	sentences := []string{fmt.Sprintf("* %s selects %s.", r.Criterion, r.Selected)}
	switch {
	case !r.AnyFits && slices.ContainsFunc(r.Models, func(m ModelFit) bool { return m.Copy }):
		sentences = append(sentences, "No candidate fits: each is rejected or mostly copies the network. This is only the nearest, leaving copies aside.")
	case !r.AnyFits:
		sentences = append(sentences, "No candidate fits: the goodness-of-fit test rejects every one, so this is only the nearest.")
	case m.Rejected:
		sentences = append(sentences, "The goodness-of-fit test rejects it.")
	default:
		sentences = append(sentences, "It fits: the goodness-of-fit test cannot tell the network from its graphs.")
	}
	sentences = append(sentences, r.rivals()...)
	if r.Ties != nil {
		sentences = append(sentences, fmt.Sprintf("It ties with %s: a distance or a p-value is so close that another seed could change the choice.", strings.Join(r.Ties, ", ")))
	}
	notes := []string{strings.Join(sentences, " ")}
	if m.OtherConvention != nil {
		notes = append(notes, m.describeConventions())
	}
	for _, m := range r.Models {
		for _, e := range m.estimates {
			if e.onEdge {
				notes = append(notes, fmt.Sprintf("The estimate of %s in %s under %s lies on the edge of the range searched.", e.name, m.Name, r.Criterion))
			}
		}
	}
	return notes
}

// rivals says why each other model that fits was not selected.
func (r Result) rivals() (sentences []string) {
	selected := r.selection()
	reasons := []string{"Not rejected either", "Not rejected either, but taking more from the network",
		"Not rejected either, but further away", "Not rejected either, and nearer, but by no more than a further parameter explains"}
	names := make([][]string, len(reasons))
	for _, m := range r.Models {
		reason := 3
		switch {
		case m.selected || !m.fits():
			continue
		case m.Rung == 0 || selected.released, m.Rung == selected.Rung && math.Abs(m.Distance-selected.Distance) < rounding:
			reason = 0
		case m.Rung > selected.Rung:
			reason = 1
		case m.Distance >= selected.Distance:
			reason = 2
		}
		names[reason] = append(names[reason], m.Name)
	}
	for reason, some := range names {
		if some != nil {
			sentences = append(sentences, reasons[reason]+": "+strings.Join(some, ", ")+".")
		}
	}
	if sentences == nil && selected.fits() && len(r.Models) > 1 {
		return []string{"No other candidate fits."}
	}
	return sentences
}

func (m ModelFit) describeConventions() string {
	e, c := m.estimates[0], m.convention
	own, other := "igraph", "NetworkX"
	if m.Parameters[c.Parameter] == c.Other {
		own, other = other, own
	}
	return fmt.Sprintf("In %s, %s=%.4g follows %s (%s=%g). In the convention of %s (%s=%g), the estimate is %s=%.4g.", m.Name, e.name, e.value,
		own, c.Parameter, m.Parameters[c.Parameter], other, c.Parameter, m.OtherConvention[c.Parameter], e.name, m.OtherConvention[e.name])
}

// remarks says how the models' graphs were made like the network, and where each model fails.
func (r Result) remarks() (notes []string) {
	var ofComponents, keptConnected, byFeatures []string
	for _, m := range r.Models {
		for names, holds := range map[*[]string]bool{&ofComponents: m.LargestComponent, &keptConnected: m.keptConnected, &byFeatures: m.ByFeatures} {
			if holds {
				*names = append(*names, m.Name)
			}
		}
		switch {
		case m.Off != "" && m.released:
			notes = append(notes, fmt.Sprintf("%s is rejected: its %s.", m.Name, m.Off))
		case m.Off != "" && *m.Misfit < 1:
			notes = append(notes, fmt.Sprintf("%s is rejected. %s The misfit is below 1 since the distance, a mean over all eigenvalues, hardly sees this.", m.Name, m.Off))
		case m.Off != "":
			notes = append(notes, fmt.Sprintf("%s is rejected. %s", m.Name, m.Off))
		}
		if m.Copy {
			notes = append(notes, fmt.Sprintf("%s cannot count as fitting: its graphs keep %s of the network's own edges, so they are mostly copies.", m.Name, percent(m.SharedEdges)))
		}
	}
	add := func(names []string, format string) {
		if names != nil {
			notes = append(notes, fmt.Sprintf(format, strings.Join(names, ", ")))
		}
	}
	add(ofComponents, "The network is connected, and graphs of %s rarely are, so it is compared with their largest components.")
	add(keptConnected, "The network is connected, so the graphs of %s are kept connected.")
	add(byFeatures, "The distance leaves the estimate of %s open, so the features of the spectrum chose it.")
	return notes
}
