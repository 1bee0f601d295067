package model

import (
	"slices"
	"testing"

	"specgrid/spectral/graph"
)

func TestBitsHoldTheGraphOfTheSameStream(t *testing.T) {
	var g graph.Graph
	var got, want graph.Bits
	for _, text := range []string{
		"er 200 p=0.3", "er 1 p=0.5", "er 128 p=1", "er 300 p=0.01", "dr 100 d=31", "dr 71 d=60", "dr 501 d=4",
		"bm 200 blocks=3 within=0.5,0.2,0.9 between=0.01", "sbm 200 shares=0.2,0.8 within=0.5 between=0.01",
	} {
		p, err := parsePoint(text)
		if err != nil {
			t.Fatal(err)
		}
		sampler, err := p.model.New(p.n, p.values)
		if err != nil {
			t.Fatal(err)
		}
		first, second := testStream(), testStream()
		for range 3 {
			sampler.(BitSampler).SampleBits(first, &got)
			if err := sampler.Sample(second, &g); err != nil {
				t.Fatal(err)
			}
			if want.Load(&g); got.N != g.N || !slices.Equal(got.Words, want.Words) || *first != *second {
				t.Errorf("%s: the bits are another graph, or leave another stream", text)
			}
		}
	}
}
