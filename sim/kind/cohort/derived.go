package cohort

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"weak"

	"specgrid/sim"
	"specgrid/sim/sample"
	"specgrid/spectral/pairwise"
	"specgrid/spectral/wild"
)

// derived is a series that is computed from the spectra of some networks, or from their regions' features.
type derived struct {
	result, label string
	// inputs has a series for each network.
	inputs []*sim.Series
	// settings is all else that the results depend on.
	settings     any
	count, width int
	// numbers is about how many are read for one result.
	numbers float64
	// analyse starts a task.
	analyse func(l *loaded) sim.Analysis
}

func digest(value any) sim.Key {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(value) // Its numbers are finite.
	return sim.Key(hash.Sum(nil))
}

func pairsAmong(networks int) float64 { return float64(networks) * float64(networks) / 2 }

func (c *cohort) add(d derived) *sim.Series {
	keys := make([]sim.Key, len(d.inputs))
	for k, s := range d.inputs {
		keys[k] = s.Key
	}
	inputs := digest(keys)
	if c.needs[inputs] == nil {
		c.needs[inputs] = c.newNeeds(d.inputs)
	}
	id := sim.Identity{Result: d.result, Seed: c.Study.Seed, Inputs: []sim.Key{inputs, digest(d.settings)}}
	if !d.inputs[0].Source.NoSpectrum {
		id.Scale = string(c.Study.Scale)
	}
	s := c.Add(&sim.Series{
		Identity: id,
		Label:    d.label, Stages: []int{d.count}, Width: d.width, Needs: c.needs[inputs], Numbers: d.numbers,
		Analyse: func(task *sim.Task) sim.Analysis { return d.analyse(task.Loaded.(*loaded)) },
	})
	s.Batch, s.Work, s.Memory = 1, 1e-3+1e-10*s.Numbers, 2048*int64(len(keys))+8*int64(d.width)
	return s
}

func (c *cohort) newNeeds(inputs []*sim.Series) *sim.Needs {
	needs, places := new(sim.Needs), make([]int, len(inputs))
	if !inputs[0].Source.NoSpectrum {
		needs.Memory = 2 * pairwise.Bytes(len(inputs)) // The distances, and what loaded.takeRoom is for.
	}
	// Equal networks share a series.
	known := map[*sim.Series]int{}
	for k, s := range inputs {
		if _, ok := known[s]; !ok {
			known[s], needs.Series = len(needs.Series), append(needs.Series, s)
		}
		places[k], needs.Memory = known[s], needs.Memory+24*int64(s.Width)
	}
	needs.Open = func() sim.Loader {
		l := &loaded{needs: needs, places: places, values: make([][]float64, len(needs.Series)), tests: map[*wild.Design]weak.Pointer[wild.Test]{}}
		l.sample = sync.OnceValue(func() *sample.Sample { return sample.New(l.networks(), c.Study.Matrix, c.Study.Scale) })
		return l
	}
	return needs
}

// loaded holds the inputs of derived series.
type loaded struct {
	needs  *sim.Needs
	places []int
	values [][]float64
	// sample takes the values as spectra.
	sample func() *sample.Sample

	room sync.Mutex
	// tests are as large as the distances, so each lasts only while some task uses it.
	tests map[*wild.Design]weak.Pointer[wild.Test]
}

func (l *loaded) Load(i int, values []float64) { l.values[i] = slices.Clone(values) }

func (l *loaded) Seal() error {
	if i := slices.IndexFunc(l.values, func(values []float64) bool { return len(values) == 0 }); i >= 0 {
		return fmt.Errorf("%s has no result", l.needs.Series[i].Label)
	}
	return nil
}

// networks returns the values of each network.
func (l *loaded) networks() [][]float64 { return pick(l.values, l.places) }

// takeRoom precedes work that makes a second matrix like the distances, as clustering and preparing a test do. Such
// work takes turns, and reuses the memory of the last.
func (l *loaded) takeRoom() (release func()) {
	l.room.Lock()
	collect(l.needs.Memory)
	return l.room.Unlock
}

// collect frees the garbage of work on inputs of so many bytes, if they are large. Left alone, the runtime would wait
// until there was as much again.
func collect(bytes int64) {
	if bytes > 128<<20 {
		runtime.GC()
	}
}

// test returns the test of a design, which it prepares unless another task has it.
func (l *loaded) test(d *wild.Design, prepare func(*loaded) *wild.Test) *wild.Test {
	l.room.Lock()
	t := l.tests[d].Value()
	if l.room.Unlock(); t != nil {
		return t
	}
	defer l.takeRoom()()
	if t = l.tests[d].Value(); t == nil {
		t = prepare(l)
		l.tests[d] = weak.Make(t)
	}
	return t
}
