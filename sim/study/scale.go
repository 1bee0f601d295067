package study

import (
	"fmt"

	"specgrid/sim/design"
	"specgrid/spectral"
)

// Scale is the key of the kinds that set spectra side by side.
var Scale = ChoiceKey("scale", "What divides the eigenvalues: the root of n, their root mean square, or nothing. "+
	"The default is n, and degree where networks of different sizes are compared.", spectral.Scalings(), func(s *Study, scale spectral.Scaling) { s.Scale = scale })

// chooseScale sets the default scale for a study's networks, and has a note where that is not the usual one.
func chooseScale(s *design.Study) (notes []string) {
	fewest, most := s.Cells[0].N, 0
	for _, c := range s.Cells {
		fewest, most = min(fewest, c.N), max(most, c.N)
	}
	if s.Scale = spectral.ScalingFor(s.Matrix, fewest, most); s.Scale == spectral.ByVertices {
		return nil
	}
	return []string{fmt.Sprintf("the networks have from %d to %d vertices, so the scale is degree: each spectrum is divided by its root mean square", fewest, most)}
}
