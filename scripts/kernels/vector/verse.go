package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"specgrid/scripts/kernels/neon"
)

// These repeat the constants of spectral/embedding, whose descendGo the kernel must match bit for bit.
const (
	pointShift, pointBytes = 9, 1 << 9
	targets                = 4
	stepBytes              = 4 * (1 + targets)
	learningRate           = 0.0025
	largestDot, squarings  = 32, 6
	saturation             = 403.4288

	// prefetchSteps is how many steps ahead the points are fetched.
	prefetchSteps = 3
)

// The predicates of VCMPPS.
const atMost, atLeast = 2, 13

// quads holds each constant of the kernel as four float32s.
type quads map[[targets]float32]Mem

func (q quads) of(values [targets]float32) Mem {
	if _, ok := q[values]; !ok {
		q[values] = GLOBL("quad"+string(rune('a'+len(q))), RODATA|NOPTR)
		for i, value := range values {
			DATA(4*i, U32(math.Float32bits(value)))
		}
	}
	return q[values]
}

func (q quads) all(x float32) Mem { return q.of([targets]float32{x, x, x, x}) }

func (s isa) descend(constants quads) {
	s.function("descend", "func(points [][128]float32, steps [][5]int32, odds *[4]float32)")
	points, step, count, odds := base("points"), base("steps"), length("steps"), pointer("odds")
	last := GP64()
	IMUL3Q(Imm(stepBytes), count, last)
	LEAQ(Mem{Base: step, Index: last, Scale: 1, Disp: -stepBytes}, last)
	pointsOf := func(step Mem) (p stepPoints) {
		for k := range p {
			address := GP64()
			MOVL(step.Offset(4*k), address.As32())
			SHLQ(Imm(pointShift), address)
			ADDQ(points, address)
			p[k] = Mem{Base: address}
		}
		return p
	}
	gainsOf := func(step Mem) reg.Register { return constants.gains(s.dots(pointsOf(step)), Mem{Base: odds}) }
	current := Mem{Base: step}
	gains := gainsOf(current)
	loop("step", step, last, stepBytes, func() {
		next, ahead := gainsOf(current.Offset(stepBytes)), GP64()
		LEAQ(current.Offset(prefetchSteps*stepBytes), ahead)
		CMPQ(ahead, last)
		CMOVQHI(last, ahead)
		coming := pointsOf(Mem{Base: ahead})
		s.move(pointsOf(current), gains, coming[:])
		VMOVAPS(next, gains)
	})
	s.move(pointsOf(current), gains, nil)
	finish()
}

// stepPoints addresses a step's u, and then its targets v.
type stepPoints [1 + targets]Mem

// dots returns the four products u·v. Each is summed in 16 lanes, whatever the width of a register.
func (s isa) dots(p stepPoints) reg.Register {
	u, v := p[0], p[1:]
	var sums [targets]row
	for offset := 0; offset < pointBytes; offset += rowBytes {
		x := s.loadRow(u.Offset(offset))
		for k := range v {
			for part := range x {
				product := s.vector()
				VMULPS(x.at(v[k].Offset(offset), part), x[part], product)
				if offset == 0 {
					sums[k] = append(sums[k], product)
				} else {
					VADDPS(product, sums[k][part], sums[k][part])
				}
			}
		}
	}
	if s.neon() {
		return quarterTotals(sums)
	}
	var halves [targets]reg.Register
	for k, sum := range sums {
		upper := sum[len(sum)-1]
		if s.width == 8 {
			upper = YMM()
			VEXTRACTF64X4(Imm(1), sum[0], upper)
		}
		halves[k] = sum[0].AsY()
		VADDPS(upper, halves[k], halves[k])
	}
	first, dots := YMM(), XMM()
	VHADDPS(halves[1], halves[0], first)
	VHADDPS(halves[3], halves[2], halves[2])
	VHADDPS(halves[2], first, first)
	VEXTRACTF128(Imm(1), first, dots)
	VADDPS(first.AsX(), dots, dots)
	return dots
}

// quarterTotals ends dots for rows of four registers, with the same additions as for wider ones.
func quarterTotals(sums [targets]row) reg.Register {
	for i, total := range sums[0][:2] {
		for _, sum := range sums {
			VADDPS(sum[i+2], sum[i], sum[i])
		}
		VHADDPS(sums[1][i], total, total)
		VHADDPS(sums[3][i], sums[2][i], sums[2][i])
		VHADDPS(sums[2][i], total, total)
	}
	VADDPS(sums[0][1], sums[0][0], sums[0][0])
	return sums[0][0]
}

// gains is the function gain of spectral/embedding, on four dot products at once.
func (q quads) gains(dots reg.Register, odds Mem) reg.Register {
	y, square, low, high, gains := XMM(), XMM(), XMM(), XMM(), XMM()
	VMINPS(q.all(largestDot), dots, y)
	VMAXPS(q.all(-largestDot), y, y)
	VMULPS(q.all(-1.0/(1<<squarings)), y, y)
	VMULPS(y, y, square)
	VADDPS(q.all(1), y, low)
	VMULPS(q.all(1.0/6), y, y)
	VADDPS(q.all(0.5), y, y)
	VMULPS(q.all(1.0/24), square, high)
	VADDPS(y, high, high)
	VMULPS(square, high, high)
	VADDPS(low, high, y)
	for range squarings {
		VMULPS(y, y, y)
	}
	VMULPS(odds, y, y)
	VCMPPS(Imm(atLeast), q.all(1/saturation), y, high)
	VCMPPS(Imm(atMost), q.all(saturation), y, low)
	VANDPS(high, y, y)
	VADDPS(q.all(1), y, y)
	VMOVUPS(q.all(learningRate), high)
	VDIVPS(y, high, y)
	VANDPS(low, y, y)
	VMOVUPS(q.of([targets]float32{learningRate}), gains)
	VSUBPS(y, gains, gains)
	return gains
}

// move adds to each v its gain times u, and to u their sum the other way round. The points need not be distinct.
func (s isa) move(p stepPoints, gains reg.Register, prefetch []Mem) {
	u, v := p[0], p[1:]
	var g [targets]reg.VecVirtual
	for k := range g {
		g[k] = s.vector()
		if s.neon() {
			neon.Duplicate(k, gains, g[k])
			continue
		}
		VPERMILPS(Imm(uint64(k)), gains, g[k].AsX())
		VBROADCASTSS(g[k].AsX(), g[k])
	}
	for offset := 0; offset < pointBytes; offset += 8 * s.width {
		// Asking for every second cache line is faster than asking for all.
		if offset%(2*rowBytes) == 0 {
			for _, point := range prefetch {
				PREFETCHT0(point.Offset(offset))
			}
		}
		x, total := s.load(u.Offset(offset)), s.vector()
		for k := range v {
			y, product := s.load(v[k].Offset(offset)), s.vector()
			VMULPS(g[k], x, product)
			VADDPS(product, y, y)
			VMOVUPS(y, v[k].Offset(offset))
			if k == 0 {
				VMULPS(g[k], y, total)
			} else {
				VMULPS(g[k], y, product)
				VADDPS(product, total, total)
			}
		}
		VADDPS(u.Offset(offset), total, total)
		VMOVUPS(total, u.Offset(offset))
	}
}

func (s isa) sweep() {
	s.function("sweep", "func(mass *[8]float64, ranks, restarts [][8]float64, ends []int, neighbors []int32, inflow []float64)")
	ranks, own, restarts := base("ranks"), base("ranks"), base("restarts")
	ends, neighbors, inflow := base("ends"), base("neighbors"), base("inflow")
	arc, mass := counter(), s.zeroRow()
	addArc := func(sum row, ahead int) {
		offset, weight := GP64(), s.broadcast(element(inflow, arc).Offset(8*ahead))
		MOVLQZX(Mem{Base: neighbors, Index: arc, Scale: 4, Disp: 4 * ahead}, offset)
		SHLQ(Imm(6), offset)
		for part := range sum {
			VFMADD231PD(sum.at(Mem{Base: ranks, Index: offset, Scale: 1}, part), weight, sum[part])
		}
	}
	eachRow("ranks", func(v reg.Register) {
		even, odd, end, pairsEnd := s.loadRow(Mem{Base: restarts}), s.zeroRow(), GP64(), GP64()
		MOVQ(element(ends, v), end)
		LEAQ(Mem{Base: end, Disp: -1}, pairsEnd)
		loop("pair", arc, pairsEnd, 2, func() {
			addArc(even, 0)
			addArc(odd, 1)
		})
		loop("last", arc, end, 1, func() { addArc(even, 0) })
		even.addRow(odd)
		even.store(Mem{Base: own})
		mass.addRow(even)
	}, own, restarts)
	mass.store(Mem{Base: pointer("mass")})
	finish()
}
