package main

import (
	"fmt"
	"math/rand/v2"
)

// usual is the edge probability about which all networks lie.
const usual = 0.2

// A scan is one network: its row of the subject table and its edge probability.
type scan struct {
	subject, group, session, stratum int
	age, p                           float64
}

// A design draws cohorts in which the tested terms have no effect, unless its name says so.
type design struct {
	name  string
	draw  func(random *rand.Rand) []scan
	flags string
	// hasEffect says that the true contrasts are not 0.
	hasEffect bool
}

var designs = []design{
	{name: "20 against 20", draw: groups(0, 20, 20)},
	{name: "10 against 40", draw: groups(0, 10, 40)},
	{name: "5 against 40", draw: groups(0, 5, 40)},
	{name: "4 against 4", draw: groups(0, 4, 4)},
	{name: "3 against 10", draw: groups(0, 3, 10)},
	{name: "2 against 20", draw: groups(0, 2, 20)},
	{name: "Four groups of 8", draw: groups(0, 8, 8, 8, 8)},
	{name: "A covariate that goes with the group", draw: covariate, flags: "--adjust age"},
	{name: "Two sites, one noisier and with more cases", draw: sites, flags: "--within stratum"},
	{name: "16 subjects with up to 3 scans", draw: repeated, flags: "--term session --term group:session"},
	{name: "6 pairs", draw: strata(6, 2), flags: "--within stratum"},
	{name: "20 pairs", draw: strata(20, 2), flags: "--within stratum"},
	{name: "8 strata of 6", draw: strata(8, 6), flags: "--within stratum"},
	{name: "4 strata of 10", draw: strata(4, 10), flags: "--within stratum"},
	{name: "10 against 10, with regions", draw: groups(0, 10, 10), flags: "--regions"},
	{name: "10 against 10, a sweep of three thresholds", draw: groups(0, 10, 10), flags: "--threshold 0.1,0.3,0.5"},
	{name: "15 against 15, with an effect", draw: groups(0.02, 15, 15), hasEffect: true},
}

// groups have the given sizes, and each has an edge probability that is step above the last.
func groups(step float64, sizes ...int) func(*rand.Rand) []scan {
	return func(*rand.Rand) (scans []scan) {
		for group, size := range sizes {
			for range size {
				scans = append(scans, scan{subject: len(scans), group: group, p: usual + step*float64(group)})
			}
		}
		return scans
	}
}

// covariate is normal, one standard deviation higher in the second group, and moves the edge probability.
func covariate(random *rand.Rand) []scan {
	scans := groups(0, 20, 20)(random)
	for i := range scans {
		standardised := float64(scans[i].group) - 0.5 + random.NormFloat64()
		scans[i].age, scans[i].p = 40+5*standardised, usual+0.01*standardised
	}
	return scans
}

// sites has a quiet site with 5 cases among 25 subjects, and a noisy one with 10 among 15.
func sites(random *rand.Rand) []scan {
	quiet, noisy := groups(0, 20, 5)(random), groups(0, 5, 10)(random)
	for i := range noisy {
		noisy[i].subject += len(quiet)
		noisy[i].stratum, noisy[i].p = 1, usual+0.05+0.05*random.NormFloat64()
	}
	return append(quiet, noisy...)
}

// repeated gives each subject an edge probability, and leaves out a third of the later sessions. Two subjects of each
// group come to all, since a test needs two in each group and session.
func repeated(random *rand.Rand) (scans []scan) {
	for _, s := range groups(0, 8, 8)(random) {
		s.p += 0.03 * random.NormFloat64()
		for s.session = range 3 {
			if s.session == 0 || s.subject%8 < 2 || random.Float64() < 2.0/3 {
				scans = append(scans, s)
			}
		}
	}
	return scans
}

// strata each have an edge probability, and both groups in equal numbers.
func strata(count, size int) func(*rand.Rand) []scan {
	return func(random *rand.Rand) (scans []scan) {
		for stratum := range count {
			p := usual - 0.05 + 0.1*random.Float64()
			for k := range size {
				scans = append(scans, scan{subject: len(scans), group: k % 2, stratum: stratum, p: p})
			}
		}
		return scans
	}
}

func (s scan) name() string { return fmt.Sprintf("sub-%02d_ses-%d", s.subject, s.session) }
