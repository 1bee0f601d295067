package networks

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"specgrid/internal/document"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/fitted"
	"specgrid/sim/kind/internal/measured"
	"specgrid/sim/model"
	"specgrid/sim/study"
	"specgrid/spectral/graph"
)

// A statistics study takes its null models from here: any candidate, as it is fitted to each network. That kind has these Options too.

// NullKeys follow the keys Networks and Models.
var NullKeys = study.Fields{
	{
		Name: "null-models", Doc: "The models against whose graphs each network's statistics are tested: any candidates of a fit.",
		Schema: candidatesKey.Schema, Arguments: candidateArguments("null models"),
		Read: func(p *study.Parser, v document.Value) {
			o := options(p.Study)
			o.ByFeatures, o.KeepComponents = true, true
			readRequests(p, v)
		},
	},
	likeNetworkKeys[0],
	study.ChoiceKey("components", "Whether the null models' graphs are connected when the network is. The default is keep, which leaves them as they come.",
		[]string{"as-network", "keep"}, func(s *design.Study, choice string) { options(s).KeepComponents = choice == "keep" }),
	likeNetworkKeys[2],
}

// NullLoading resolves the null models, if there are any, for each network.
var NullLoading = study.Loading{
	Start: func(s *design.Study, paths []string) error {
		if options(s).Models == nil {
			return nil
		}
		return refuseWeights(s, paths)
	},
	Add: func(s *design.Study, g study.Network, c *design.Cell) error {
		if options(s).Models == nil {
			return nil
		}
		return addSearches(s, g, c)
	},
}

// nullFit is the result of a null model's fit: its point, and then the facts of its sampler.
type nullFit struct{ values []float64 }

func (f *nullFit) Load(_ int, values []float64) { f.values = values }

func (f *nullFit) Seal() error {
	if len(f.values) == 0 {
		return errors.New("the null model could not be fitted")
	}
	return nil
}

// Nulls adds the fit of each null model to a network, and returns the models.
func Nulls(p *sim.Plan, c *design.Cell) (nulls []measured.Null, err error) {
	if options(p.Study).Models == nil {
		return nil, nil
	}
	for _, candidate := range p.Study.Searches[c.Search] {
		s, err := newSizedCandidate(p.Study, candidate, c.N)
		if err != nil {
			return nil, err
		}
		graphs, err := p.NewCell(c)
		if err != nil {
			return nil, err
		}
		graphs.Label += " null=" + s.Label()
		graphs.Identity.Search = &sim.SearchIdentity{ByFeatures: true, Candidates: []sim.CandidateIdentity{fitted.Identify(p, s.model, s.Candidate)}}
		graphs.Activity, graphs.Identity.Command = "null model "+s.Model, p.Command(s.useCommand(p))
		if s.own {
			graphs.TellVertices()
		}
		estimate := p.Add(s.nullFitSeries(*graphs, options(p.Study).Spectrum))
		graphs.Stages, graphs.Identity.Role, graphs.Identity.Inputs = []int{options(p.Study).Replicates}, "null", []sim.Key{estimate.Key}
		graphs.Needs = &sim.Needs{Series: []*sim.Series{estimate}, Open: func() sim.Loader { return new(nullFit) }}
		graphs.Source.Like = &sim.Like{
			// The text of an own model has no part in the streams, so that a notebook and a script draw the same graphs.
			// Nor has the candidate's name, which the results are not stored under.
			Family:  sha256.Sum256(fmt.Appendf(nil, "specgrid null model %d %x %s", p.Study.Seed, c.Network.Hash, s.Model)),
			Seconds: 2e-10 * s.effort(c.Network.Edges),
			New: func(t *sim.Task, network *graph.Graph) (model.Sampler, error) {
				values := t.Loaded.(*nullFit).values
				drawn, err := s.newFitting(t, sim.Source{}, sim.Draw{Graph: network}).samplerFrom(values[:len(s.Axes)], values[len(s.Axes):])
				if s.model.Built == nil && !s.own && s.Sides == nil {
					// An own statistic may know the network's vertices, to which such a model owes nothing.
					return model.Shuffled(drawn), err
				}
				return drawn, err
			},
		}
		nulls = append(nulls, measured.Null{Name: s.Label(), Graphs: graphs, Built: s.model.Built != nil, Sides: s.Sides, Parameters: func(fit []float64) string {
			return s.model.Format(s.valuesFrom(fit[:len(s.Axes)], fit[len(s.Axes):]))
		}})
	}
	return nulls, nil
}

// nullFitSeries turns the series of a network's spectrum into that of a nullFit. The search is that of `fit`.
func (s *sizedCandidate) nullFitSeries(series sim.Series, spectrum string) *sim.Series {
	from, id := &series.Source, &series.Identity
	from.NoSpectrum, from.ShortRuns = len(s.Axes) == 0, true
	from.Approximate = !from.NoSpectrum && (spectrum == "lanczos" || spectrum == "" && s.n > exactLimit)
	if id.Result, id.Approximate = "null model fit", from.Approximate; from.NoSpectrum {
		id.Matrix = ""
	}
	rounds, graphs := s.rounds()
	series.Reference, series.Stages, series.Width, series.Valid = true, []int{1}, len(s.Axes)+samplerFacts, nil
	series.Resamples, series.Activity = rounds*graphs, "fit of "+s.Model
	like := graphsLike(*from)
	series.Analyse = func(t *sim.Task) sim.Analysis {
		return func(d sim.Draw) ([]float64, error) {
			f, m := s.newFitting(t, like, d), new(fittedModel)
			if len(s.Axes) > 0 {
				f.observed = f.summariser.Summarise(d.Spectrum)
				if err := f.find(testCriterion, true, m); err != nil {
					return nil, err
				}
			}
			if err := f.chooseSampler(m); err != nil {
				return nil, err
			}
			return append(m.point, f.facts(m.sampler)...), nil
		}
	}
	return &series
}
