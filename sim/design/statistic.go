package design

// Statistic is one entry under a study's key statistics.
type Statistic struct {
	Name string `json:"name"`
}
