package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// prefetcher spreads requests for the next strip of the matrix over the arithmetic on this one.
type prefetcher struct{ address, step reg.Register }

func newPrefetcher() prefetcher { return prefetcher{pointer("ahead"), integer("aheadBytes")} }

func (p prefetcher) next() {
	build.PREFETCHT1(at(p.address, 0))
	build.ADDQ(p.step, p.address)
}

func (m *machine) product() {
	m.begin("product", "func(c []float64, cPair, cStep int, l []float64, lPair, lStep int, "+
		"r []float64, rStep, flip, depth, count int, ahead []float64, aheadBytes int)")
	c, cPair, l, lPair, r := pointer("c"), stride("cPair"), pointer("l"), stride("lPair"), pointer("r")
	ahead := newPrefetcher()
	// A span is the part of the 16 × 8 result that the registers hold at once. Its rows are counted in registers.
	spans := map[int][]struct{ firstRow, rows, first, columns int }{
		8: {{0, 2, 0, 8}},
		4: {{0, 4, 0, 3}, {0, 4, 3, 3}, {0, 4, 6, 2}},
		2: {{0, 4, 0, 4}, {0, 4, 4, 4}, {4, 4, 0, 4}, {4, 4, 4, 4}},
	}[m.width]
	paired := func(base, pair reg.Register, i, column int) mem {
		address := at(base, 8*column+i*m.width%8)
		if i*m.width >= 8 {
			address.Index, address.Scale = pair, 1
		}
		return address
	}
	m.repeat(argument("count"), func() {
		for s, span := range spans {
			rows, first := span.rows, span.first
			target := func(i int) mem { return paired(c, cPair, span.firstRow+i%rows, first+i/rows) }
			sums := several(rows*span.columns, func(i int) vec { return m.load(target(i)) })
			left, tile, top := copyOf(l), copyOf(operand.U32(0)), m.label()
			build.Label(top)
			right := copyOf(tile)
			build.XORQ(argument("flip"), right)
			build.SHLQ(operand.U8(9), right)
			build.ADDQ(r, right)
			for k := range 8 {
				m.outerProduct(sums, rows,
					func(i int) vec { return m.load(paired(left, lPair, span.firstRow+i, k)) },
					func(j int) vec { return m.pairedFactor(at(right, 8*k+first+j)) })
				if s == 0 {
					ahead.next()
				}
			}
			advance(left, 64)
			build.INCQ(tile)
			build.CMPQ(tile, argument("depth"))
			build.JNE(operand.LabelRef(top))
			for i, sum := range sums {
				m.put(sum, target(i))
			}
		}
		skip(c, "cStep")
		skip(l, "lStep")
		skip(r, "rStep")
	})
	m.end()
}

// outerProduct subtracts row(i)·column(j) from sums[j·rows+i], holding the shorter side in registers.
func (m *machine) outerProduct(sums []vec, rows int, row, column func(int) vec) {
	columns := len(sums) / rows
	heldCount, held, heldStep, passCount, pass, passStep := rows, row, 1, columns, column, rows
	if columns < rows {
		heldCount, held, heldStep, passCount, pass, passStep = columns, column, rows, rows, row, 1
	}
	hs := several(heldCount, held)
	for p := range passCount {
		v := pass(p)
		for i, h := range hs {
			build.VFNMADD231PD(v, h, sums[p*passStep+i*heldStep])
		}
		m.release(v)
	}
	m.release(hs...)
}

func (m *machine) multiplyStrip() {
	m.begin("multiplyStrip", "func(a, v, y []float64, row, column, groups int, ahead []float64, aheadBytes int)")
	ahead := newPrefetcher()
	rowsAt := func(name, index string) reg.Register {
		base, offset := pointer(name), integer(index)
		build.SHLQ(operand.U8(9), offset)
		build.ADDQ(offset, base)
		return base
	}
	vRow, yRow, n := rowsAt("v", "row"), rowsAt("y", "row"), m.side
	for first := 0; first < 8; first += n {
		for lane := 0; lane < 8; lane += m.width {
			a, v, y := pointer("a"), rowsAt("v", "column"), rowsAt("y", "column")
			vs := several(n, func(i int) vec { return m.load(at(vRow, 8*(first+i)+lane)) })
			sums := m.zeros(n)
			m.repeat(argument("groups"), func() {
				// Two columns at a time halve the wait on each column's chain of additions.
				for j := 0; j < 8; j += 2 {
					vj := several(2, func(k int) vec { return m.load(at(v, 8*(j+k)+lane)) })
					yj := several(2, func(k int) vec { return m.load(at(y, 8*(j+k)+lane)) })
					for step := range n {
						for k := range 2 {
							i := (step + k*n/2) % n
							entry := m.pairedFactor(at(a, 8*(j+k)+first+i))
							build.VFMADD231PD(entry, vj[k], sums[i])
							build.VFMADD231PD(entry, vs[i], yj[k])
							m.release(entry)
						}
					}
					for k := range 2 {
						m.put(yj[k], at(y, 8*(j+k)+lane))
						if first+lane == 0 {
							ahead.next()
						}
					}
					m.release(vj...)
				}
				advance(a, 64)
				advance(v, 64)
				advance(y, 64)
			})
			for i, sum := range sums {
				build.VADDPD(at(yRow, 8*(first+i)+lane), sum, sum)
				m.put(sum, at(yRow, 8*(first+i)+lane))
			}
			m.release(vs...)
		}
	}
	m.end()
}

func (m *machine) transpose() {
	m.begin("transpose", "func(to []float64, toStep int, from []float64, fromStep, count int)")
	to, toStep, from, fromStep := pointer("to"), stride("toStep"), pointer("from"), stride("fromStep")
	var emit func(vs []vec, level, index int, target func(int) mem)
	emit = func(vs []vec, level, index int, target func(int) mem) {
		if len(vs) == 1 {
			m.put(vs[0], target(index))
			return
		}
		evens, odds := make([]vec, len(vs)/2), make([]vec, len(vs)/2)
		for i := range evens {
			evens[i], odds[i] = m.unzip(level, vs[2*i], vs[2*i+1])
		}
		emit(evens, level+1, index, target)
		emit(odds, level+1, index+1<<level, target)
	}
	m.repeat(argument("count"), func() {
		for i := 0; i < 8; i += m.width {
			for j := 0; j < 8; j += m.width {
				vs := several(m.width, func(k int) vec {
					v := m.load(at(from, 8*(j+k)+i))
					coarsen(v)
					build.VMOVUPD(v, at(from, 8*(j+k)+i))
					return v
				})
				emit(vs, 0, 0, func(k int) mem { return at(to, 8*(i+k)+j) })
			}
		}
		build.ADDQ(toStep, to)
		build.ADDQ(fromStep, from)
	})
	m.end()
}
