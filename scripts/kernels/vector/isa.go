package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an instruction set whose vectors hold width float64s.
type isa struct {
	name  string
	width int
}

func (s isa) neon() bool { return s.width == 2 }

func (s isa) function(name, signature string) {
	TEXT(name+s.name, NOSPLIT, signature)
	Pragma("noescape")
}

func (s isa) vector() reg.VecVirtual {
	switch s.width {
	case 8:
		return ZMM()
	case 4:
		return YMM()
	}
	return XMM()
}

func (s isa) zero() reg.VecVirtual {
	v := s.vector()
	VXORPD(v, v, v)
	return v
}

func (s isa) load(from Mem) reg.VecVirtual {
	v := s.vector()
	VMOVUPD(from, v)
	return v
}

func (s isa) broadcast(from Op) reg.VecVirtual {
	v := s.vector()
	if s.neon() {
		VMOVDDUP(from, v)
	} else {
		VBROADCASTSD(from, v)
	}
	return v
}

// tail moves the last elements of a slice, too few for a vector, without touching the memory after them.
type tail struct {
	isa
	mask reg.Register
}

// tailOf masks the first length mod width elements. With NEON a tail is one element, and needs no mask.
func (s isa) tailOf(length reg.Register) tail {
	if s.neon() {
		return tail{isa: s}
	}
	count, bits := GP64(), GP64()
	MOVQ(length, count)
	ANDQ(Imm(uint64(s.width-1)), count)
	MOVQ(I32(-1), bits)
	if s.width == 8 {
		mask := K()
		BZHIQ(count, bits, bits)
		KMOVB(bits.As32(), mask)
		return tail{s, mask}
	}
	mask := YMM()
	SHLQ(Imm(3), count)
	BZHIQ(count, bits, bits)
	VMOVQ(bits, mask.AsX())
	VPMOVSXBQ(mask.AsX(), mask)
	return tail{s, mask}
}

func (t tail) load(from Mem) reg.VecVirtual {
	v := t.vector()
	switch t.width {
	case 8:
		VMOVUPD_Z(from, t.mask, v)
	case 4:
		VMASKMOVPD(from, t.mask, v)
	default:
		VMOVSD(from, v)
	}
	return v
}

func (t tail) store(v reg.VecVirtual, to Mem) {
	switch t.width {
	case 8:
		VMOVUPD(v, t.mask, to)
	case 4:
		VMASKMOVPD(v, t.mask, to)
	default:
		VMOVSD(v, to)
	}
}

// keep returns v with zeros beyond the tail.
func (t tail) keep(v reg.VecVirtual) reg.VecVirtual {
	kept := t.vector()
	switch t.width {
	case 8:
		VMOVAPD_Z(v, t.mask, kept)
	case 4:
		VANDPD(v, t.mask, kept)
	default:
		VMOVQ(v, kept)
	}
	return kept
}

func pointer(name string) reg.Register { return Load(Param(name), GP64()) }
func base(name string) reg.Register    { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register  { return Load(Param(name).Len(), GP64()) }

func counter() reg.GPVirtual {
	i := GP64()
	XORQ(i, i)
	return i
}

// roundDown returns the largest multiple of step, a power of two, that is at most n.
func roundDown(n reg.Register, step int) reg.Register {
	rounded := GP64()
	MOVQ(n, rounded)
	ANDQ(I8(-step), rounded)
	return rounded
}

// loop emits: for ; i < end; i += step { body }.
func loop(label string, i, end reg.Register, step int, body func()) {
	CMPQ(i, end)
	JGE(LabelRef(label + "_done"))
	Label(label)
	body()
	ADDQ(Imm(uint64(step)), i)
	CMPQ(i, end)
	JL(LabelRef(label))
	Label(label + "_done")
}

// element addresses slice[i] for float64s.
func element(slice, i reg.Register) Mem { return Mem{Base: slice, Index: i, Scale: 8} }

func finish() {
	VZEROUPPER()
	RET()
}
