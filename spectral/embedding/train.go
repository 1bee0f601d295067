package embedding

import (
	"context"
	"math/rand/v2"

	"specgrid/spectral/vector/cpu"
)

const (
	dimensions   = 128
	negatives    = 3
	targets      = 1 + negatives
	learningRate = 0.0025
)

type (
	// point is the vector of one vertex.
	point = [dimensions]float32
	// step is a vertex u, the end of a walk from u, and the uniform negatives.
	step = [1 + targets]int32
)

// The random streams of one seed.
const (
	trainingStream = iota + 1
	sourcesStream
)

func (t Training) train(ctx context.Context, c *chain, seed uint64) ([]point, error) {
	random, points := rand.New(rand.NewPCG(seed, trainingStream)), make([]point, c.n)
	for v := range points {
		for i := range points[v] {
			points[v][i] = random.Float32() - 0.5
		}
	}
	s := &sampler{chain: c, aliases: c.aliases(), random: random}
	n := float32(c.n)
	odds := [targets]float32{n, n / negatives, n / negatives, n / negatives}
	for left := int64(t.StepsPerVertex) * int64(c.n); left > 0; left -= batch {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.draw()
		descend(min(t.Kernel, cpu.Level()), points, s.steps[:min(left, batch)], &odds)
	}
	return points, nil
}
