package networks

import "slices"

// This file reports the fits of revision 0. They cannot be computed any more.

// releasedDepartures are stored by their index.
var releasedDepartures = []string{
	"smallest eigenvalues are too low", "smallest eigenvalues are too high",
	"lower bulk lies too low", "lower bulk lies too high",
	"centre is too crowded", "centre is too sparse",
	"upper bulk lies too low", "upper bulk lies too high",
	"eigenvalues next to the largest are too low", "eigenvalues next to the largest are too high",
	"largest eigenvalue is too low", "largest eigenvalue is too high",
}

// selectAsReleased lets ws yield to er where both fit, as that revision did.
func selectAsReleased(models []ModelFit, penalty float64) int {
	erFits := slices.ContainsFunc(models, func(m ModelFit) bool { return m.Model == "er" && m.fits() })
	return selectAmong(models, penalty, func(m ModelFit) bool { return m.fits() && (m.Model != "ws" || !erFits) })
}
