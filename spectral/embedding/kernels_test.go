package embedding

import (
	"context"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"specgrid/spectral/vector/cpu"
)

func randomPoints(points []point) []point {
	random := rand.New(rand.NewPCG(5, 6))
	for v := range points {
		for i := range points[v] {
			points[v][i] = random.Float32() - 0.5
		}
	}
	return points
}

func TestGainIsTheSaturatedSigmoid(t *testing.T) {
	for _, odds := range []float64{2.0 / 3, 1000, MaxVertices} {
		for dot := -200.0; dot < 200; dot += 0.37 {
			x := dot - math.Log(odds)
			sigmoid := 1 / (1 + math.Exp(-x))
			if math.Abs(x) > 6 {
				sigmoid = math.Round(sigmoid)
			}
			for _, label := range []float64{0, 1} {
				got := float64(gain(float32(label), float32(dot), float32(odds))) / 0.0025
				if !(math.Abs(got-(label-sigmoid)) < 1e-4) {
					t.Fatalf("label %v, dot %v, odds %v: got %v, want %v", label, dot, odds, got, label-sigmoid)
				}
			}
		}
	}
}

// Few points make a step meet the same one twice, and their scales reach both ends of the sigmoid.
func TestKernelsAgreeBitForBit(t *testing.T) {
	random, odds := rand.New(rand.NewPCG(7, 8)), &[targets]float32{90, 30, 30, 30}
	for count := 1; count < 40; count++ {
		start, steps := randomPoints(make([]point, count)), make([]step, 1+count*count/4)
		for i := range count * dimensions {
			start[i/dimensions][i%dimensions] *= float32(1 + i/dimensions%8)
		}
		for i := range len(steps) * len(step{}) {
			steps[i/len(step{})][i%len(step{})] = random.Int32N(int32(count))
		}
		want := slices.Clone(start)
		descendGo(want, steps, odds)
		for _, kernel := range cpu.Supported() {
			got := slices.Clone(start)
			if descend(kernel, got, steps, odds); !slices.Equal(got, want) || slices.Equal(got, start) {
				t.Fatalf("%v differs on %d points", kernel, count)
			}
		}
	}
}

// Workers on any processor must train the same embedding, and so must later releases, since stores keep the values.
func TestTrainingIsPinned(t *testing.T) {
	for weighted, want := range map[bool]uint32{false: 0x08bcd026, true: 0x9b991d92} {
		for _, kernel := range cpu.Supported() {
			points, err := Training{500, kernel}.train(context.Background(), newChain(sparseGraph(50, weighted)), 1)
			if err != nil {
				t.Fatal(err)
			}
			bytes := unsafe.Slice((*byte)(unsafe.Pointer(&points[0])), len(points)*4*dimensions)
			if got := crc32.ChecksumIEEE(bytes); got != want {
				t.Errorf("weighted %v, %v: got %#x, want %#x", weighted, kernel, got, want)
			}
		}
	}
}
