package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

// allocator returns room for n numbers.
type allocator func(n int) []float64

// results checks every function against its definition at one length, and returns all that they gave.
// The operands depend only on n.
func results(t *testing.T, n int, allocate allocator) []float64 {
	t.Helper()
	random := rand.New(rand.NewPCG(1, uint64(n)))
	draw := func(n int) []float64 {
		v := allocate(n)
		for i := range v {
			v[i] = random.NormFloat64()
		}
		return v
	}
	var all []float64
	check := func(name string, got, want float64) {
		t.Helper()
		all = append(all, got)
		if !(math.Abs(got-want) <= 1e-12*(1+math.Abs(want))) {
			t.Fatalf("%s at length %d: got %v, want %v", name, n, got, want)
		}
	}

	x, rows, dots, distances := draw(n), draw(3*n), draw(3), draw(3)
	DotRows(dots, x, rows)
	L1Rows(distances, x, rows)
	for r := range 3 {
		row := rows[r*n : (r+1)*n]
		var dot, distance float64
		for i := range x {
			dot += x[i] * row[i]
			distance += math.Abs(x[i] - row[i])
		}
		check("DotRows", dots[r], dot)
		check("Dot", Dot(x, row), dot)
		check("L1Rows", distances[r], distance)
		check("L1", L1(x, row), distance)
	}

	var tile Tile
	left, right := draw(TileRows*n), unsafe.Slice((*[TileColumns]float64)(unsafe.Pointer(unsafe.SliceData(draw(TileColumns*n)))), n)
	Multiply(&tile, left, right)
	for r := range tile {
		for c, got := range tile[r] {
			var want float64
			for k := range right {
				want += left[r*n+k] * right[k][c]
			}
			check("Multiply", got, want)
		}
	}

	for _, shift := range []float64{0, 9, -9} {
		sparse, wantLeast, wantGreatest := draw(n), math.Inf(1), math.Inf(-1)
		for i := range sparse {
			if sparse[i] += shift; random.IntN(3) == 0 {
				sparse[i] *= 0 // of either sign
			} else {
				wantLeast, wantGreatest = min(wantLeast, sparse[i]), max(wantGreatest, sparse[i])
			}
		}
		if least, greatest := NonzeroBounds(sparse); least != wantLeast || greatest != wantGreatest {
			t.Fatalf("NonzeroBounds at length %d: got %v and %v, want %v and %v", n, least, greatest, wantLeast, wantGreatest)
		}
	}

	centres, want := draw(3), 0.0
	for i, y := range rows {
		want += math.Abs(centres[i/n] - y)
	}
	check("BlockL1", BlockL1(centres, rows), want)

	dst, b := draw(n), draw(n)
	before := slices.Clone(dst)
	AddBlend(dst, x, b, 0.3, -1.7)
	for i := range dst {
		check("AddBlend", dst[i], before[i]+0.3*x[i]-1.7*b[i])
	}

	for i := range dst {
		dst[i] = math.Exp(x[i] * float64(i%100))
	}
	copy(before, dst)
	Log(dst)
	for i := range dst {
		check("Log", dst[i], math.Log(before[i]))
	}
	return all
}

func TestEveryLengthAndAlignment(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		for n := range 200 {
			var first []float64
			for offset := range 8 {
				got := results(t, n, func(n int) []float64 {
					// A kernel that reads past either end meets a NaN.
					return slices.Repeat([]float64{math.NaN()}, n+16)[offset : offset+n]
				})
				if offset == 0 {
					first = got
				} else if !slices.Equal(got, first) {
					t.Fatalf("length %d: results change at offset %d", n, offset)
				}
			}
		}
	})
}

func TestLogIsGoodToTheLastPlaces(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		x := []float64{1, math.Sqrt2, math.Nextafter(math.Sqrt2, 0), 1 - 0x1p-53, 1 + 0x1p-52, leastNormal, math.MaxFloat64}
		for v := 0.01; v < 100; v *= 1.001 {
			x = append(x, v)
		}
		logs := append(slices.Clone(x), 0, leastNormal/3)
		Log(logs)
		for i, v := range x {
			if want := math.Log(v); !(math.Abs(logs[i]-want) <= 1e-15*math.Abs(want)) {
				t.Fatalf("log %v = %v, want %v", v, logs[i], want)
			}
		}
		for _, got := range logs[len(x):] {
			if !(math.Abs(got+709) < 1) {
				t.Errorf("the log of a number below the normal ones is %v", got)
			}
		}
	})
}

func TestMismatchedLengthsPanic(t *testing.T) {
	two, three := make([]float64, 2), make([]float64, 3)
	for name, call := range map[string]func(){
		"Dot":      func() { Dot(three, two) },
		"L1":       func() { L1(three, two) },
		"BlockL1":  func() { BlockL1(two, three) },
		"AddBlend": func() { AddBlend(three, three, two, 1, 1) },
		"DotRows":  func() { DotRows(two, two, three) },
		"L1Rows":   func() { L1Rows(two, two, three) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

func TestNoAllocation(t *testing.T) {
	x := make([]float64, 50)
	if n := testing.AllocsPerRun(10, func() { x[0] = Dot(x, x) + L1(x, x) + BlockL1(x[:5], x) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkBlockL1(b *testing.B) {
	x, y := make([]float64, 100), make([]float64, 5000)
	for b.Loop() {
		BlockL1(x, y)
	}
}

func BenchmarkL1Rows(b *testing.B) {
	out, x, rows := make([]float64, 100), make([]float64, 128), make([]float64, 12800)
	for b.Loop() {
		L1Rows(out, x, rows)
	}
}
