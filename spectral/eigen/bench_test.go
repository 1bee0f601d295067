package eigen

import (
	"fmt"
	"testing"

	"specgrid/spectral/graph"
)

func BenchmarkSpectra(b *testing.B) {
	for _, f := range families {
		for _, n := range []int{20, 50, 100, 500, 1000, 4000} {
			b.Run(fmt.Sprintf("%s/%d", f.name, n), func(b *testing.B) {
				// Enough graphs that branch prediction cannot learn them.
				batch := BatchSize(n)
				graphs := make([]*graph.Graph, batch*max(1, 800/n))
				for i := range graphs {
					graphs[i] = f.make(n, seeded(i))
				}
				var s Solver
				out := spectra(b, &s, graph.Adjacency, graphs...)
				for b.Loop() {
					for i := 0; i < len(graphs); i += batch {
						if err := s.Spectra(graphs[i:i+batch], graph.Adjacency, out[i:i+batch]); err != nil {
							b.Fatal(err)
						}
					}
				}
				b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*len(graphs)), "µs/graph")
			})
		}
	}
}
