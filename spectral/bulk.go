package spectral

// Bulk returns the range in which a spectrum's density is drawn: all but its far outliers.
func Bulk(sorted []float64) (low, high float64) {
	skipped, margin := max(min(1, len(sorted)/20), len(sorted)/200), 4*Bandwidth(sorted)
	return sorted[skipped] - margin, sorted[len(sorted)-1-skipped] + margin
}
