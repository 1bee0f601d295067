package sim

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"gonum.org/v1/gonum/stat"

	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/spectral/vector"
)

// Forecast is what a plan will take. Where replicates stop at a precision, it assumes their cap.
type Forecast struct {
	Replicates, ReferencePoints, ReferenceGraphs, Resamples int64
	// CoreSeconds leaves out the time that the user's own models take to draw their graphs.
	CoreSeconds float64
	// ThreadBytes is the memory of each thread, and SharedBytes what the threads of a worker share.
	ThreadBytes, SharedBytes, DiskBytes int64
}

// Spectra returns the number of spectra to compute.
func (f Forecast) Spectra() int64 { return f.Replicates + f.ReferenceGraphs + f.Resamples }

// Forecast counts the plan's work, and times a little of it on this machine: a few seconds at most.
func (p *Plan) Forecast(ctx context.Context) (Forecast, error) {
	// Series of one model and size are timed together, at a few of their parameter points.
	type class struct {
		model                  string
		n                      int
		reference, approximate bool
		statistic              string
	}
	var (
		f       Forecast
		classes []class
	)
	members := map[class][]*Series{}
	for _, s := range p.Series {
		k := class{s.Model, s.N, s.Reference, s.Source.Approximate, ""}
		if s.Together != nil {
			k.statistic = s.Together[0].Identity.Statistic
		}
		if members[k] == nil {
			classes = append(classes, k)
		}
		members[k] = append(members[k], s)
		f.count(s)
	}
	stored, err := json.Marshal(p.Study)
	if err != nil {
		return f, err
	}
	f.DiskBytes += int64(len(stored))
	f.DiskBytes += 2 * p.Study.Graphs.Bytes() // Random keys leave pages half full.
	c := calibration{engine: &Engine{plan: p}, perNumber: timeOneNumber(), deadline: time.Now().Add(calibrationTime)}
	perSpectrum := map[*Series]float64{}
	for _, k := range classes {
		seconds, err := c.perGraph(ctx, members[k])
		if err != nil {
			return f, errors.Join(err, c.engine.Close())
		}
		for _, s := range members[k] {
			perSpectrum[s] = seconds
		}
	}
	f.CoreSeconds = p.TabulateSeconds
	for _, s := range p.Series {
		seconds := perSpectrum[s]
		if s.Needs != nil {
			seconds += c.perNumber*s.Numbers + float64(s.Resamples)*perSpectrum[s.Needs.Series[len(s.Needs.Series)/2]]
		} else {
			seconds += c.perNumber*s.Numbers + float64(s.Resamples)*seconds
		}
		f.CoreSeconds += seconds * float64(s.Limit())
	}
	return f, c.engine.Close()
}

func (f *Forecast) count(s *Series) {
	// The store's pages are about three quarters full.
	const bytesPerValue = 11
	graphs := int64(s.Limit())
	if s.Reference {
		f.ReferencePoints, f.ReferenceGraphs = f.ReferencePoints+1, f.ReferenceGraphs+graphs
	} else if s.Together == nil || s == s.Together[0] && !s.Source.NoSpectrum {
		f.Replicates += graphs
	}
	f.Resamples += graphs * int64(s.Resamples)
	if s.Needs != nil {
		f.SharedBytes = max(f.SharedBytes, s.Needs.Memory)
	}
	f.ThreadBytes = max(f.ThreadBytes, s.Memory)
	f.DiskBytes += graphs * int64(s.Width) * bytesPerValue
}

const (
	calibrationTime = 10 * time.Second
	// longestBatch, in guessed seconds, is the most that is timed as it is rather than scaled from a smaller graph.
	longestBatch = 1.5
)

type calibration struct {
	engine    *Engine
	perNumber float64
	deadline  time.Time
	// yardsticks holds measured over guessed time for a standard graph, by whether spectra are approximate.
	yardsticks map[bool]float64
}

// perGraph returns the mean seconds for one graph of series that are alike, apart from any simulated search.
func (c *calibration) perGraph(ctx context.Context, series []*Series) (float64, error) {
	const enough = 0.3
	middle := series[len(series)/2]
	if middle.Together != nil {
		return c.perGraphTogether(ctx, middle)
	}
	alone := *middle
	alone.Resamples, alone.Numbers = 0, 0
	alone.estimateCost()
	if middle.Source.Model == nil || c.engine.plan.Command(middle.Model) != (Key{}) || alone.Work*float64(alone.Batch) > longestBatch || time.Now().After(c.deadline) {
		ratio, err := c.yardstick(ctx, middle.Source.Approximate)
		return ratio * alone.Work, err
	}
	var (
		timings []float64
		elapsed float64
	)
	for _, share := range []float64{0.5, 0.1, 0.9, 0.3, 0.7} {
		s := *series[int(share*float64(len(series)))]
		if s.Needs != nil {
			s.Needs, s.Analyse, s.Batch = nil, nil, alone.Batch
		}
		seconds, err := c.time(ctx, &s)
		if err != nil {
			return 0, err
		}
		timings = append(timings, seconds)
		if elapsed += seconds * float64(s.Batch); elapsed > enough {
			break
		}
	}
	return stat.Mean(timings, nil), nil
}

// time returns the seconds for one graph. A quick batch is timed again, once its workspace exists.
func (c *calibration) time(ctx context.Context, s *Series) (float64, error) {
	var seconds float64
	for range 2 {
		start := time.Now()
		if err := c.engine.Compute(ctx, s, 0, s.Batch, 1, nil, func(int, Result) error { return nil }); err != nil {
			return 0, err
		}
		if seconds = time.Since(start).Seconds(); seconds > 0.1 {
			break
		}
	}
	return seconds / float64(s.Batch), nil
}

func (c *calibration) yardstick(ctx context.Context, approximate bool) (float64, error) {
	if ratio, ok := c.yardsticks[approximate]; ok {
		return ratio, nil
	}
	n, p := 2500, 0.1
	if approximate {
		n, p = 50_000, 0.0004
	}
	plan := Plan{Study: &design.Study{Matrix: c.engine.plan.Study.Matrix}}
	s, err := plan.NewSeries("er", model.Values{"p": {p}}, n, model.Reference, approximate)
	if err != nil {
		return 0, err
	}
	s.estimateCost()
	s.Batch = 1
	seconds, err := c.time(ctx, s)
	if c.yardsticks == nil {
		c.yardsticks = map[bool]float64{}
	}
	c.yardsticks[approximate] = seconds / s.Work
	return seconds / s.Work, err
}

// timeOneNumber returns the seconds that a search takes for each number that it reads.
func timeOneNumber() float64 {
	const passes = 20
	a, b := make([]float64, 1<<18), make([]float64, 1<<18)
	for i := range a {
		a[i], b[i] = 1, 2
	}
	start := time.Now()
	for range passes {
		vector.L1(a, b)
	}
	return time.Since(start).Seconds() / float64(2*passes*len(a))
}
