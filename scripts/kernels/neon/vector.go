package neon

import (
	"fmt"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// vector is a register, or with lane ≥ 0 one float64 of it.
type vector struct{ index, lane int }

var scratch = vector{Registers, -1}

func (v vector) whole() int {
	if v.lane >= 0 {
		panic("a Lane can only be a factor")
	}
	return v.index
}

func (v vector) as(arrangement string) string { return fmt.Sprintf("V%d.%s", v.whole(), arrangement) }
func (v vector) float() string                { return fmt.Sprintf("F%d", v.whole()) }

// native holds the instructions of the form dst = x op y that Go's assembler knows, with their arrangements.
var native = map[string][2]string{
	"VANDPD": {"VAND", "B16"}, "VANDPS": {"VAND", "B16"}, "VORPD": {"VORR", "B16"}, "VXORPD": {"VEOR", "B16"},
	"VPADDQ": {"VADD", "D2"}, "VUNPCKLPD": {"VZIP1", "D2"}, "VUNPCKHPD": {"VZIP2", "D2"},
}

// scalar holds those on lane 0. They clear lane 1, where x86 copies that of x.
var scalar = map[string]string{"VADDSD": "FADDD", "VMULSD": "FMULD", "VDIVSD": "FDIVD"}

// encoded holds those that are written as words. The minimum and maximum of a NaN x are y, as on x86.
var encoded = map[string]operation{
	"VADDPD": fadd, "VSUBPD": fsub, "VMULPD": fmul, "VDIVPD": fdiv, "VMAXPD": fmaxnm, "VMINPD": fminnm, "VHADDPD": faddp,
	"VFMADD231PD": fmla, "VFNMADD231PD": fmls, "FABD": fabd,
	"VADDPS": fadd.single(), "VSUBPS": fsub.single(), "VMULPS": fmul.single(), "VDIVPS": fdiv.single(),
	"VMAXPS": fmaxnm.single(), "VMINPS": fminnm.single(), "VHADDPS": faddp.single(),
}

// These are predicates of comparisons. All are false for a NaN.
const greater, atLeast, atMost operand.U8 = 0x1e, 13, 2

// vector translates an instruction on vector registers, and reports whether it was one.
func (t *translator) vector(i *ir.Instruction) bool {
	o := i.Operands
	at := func(k int) vector { return t.register("FMOVQ", o[k]) }
	low := func(k int) vector { return t.register("FMOVD", o[k]) }
	switch opcode := i.Opcode; {
	case opcode == "VZEROUPPER":
	case opcode == "VMOVUPD" || opcode == "VMOVAPD" || opcode == "VMOVUPS" || opcode == "VMOVAPS":
		t.move("FMOVQ", o[0], o[1])
	case (opcode == "VMOVSD" || opcode == "MOVSD" || opcode == "VMOVQ") && len(o) == 2:
		t.move("FMOVD", o[0], o[1])
	case opcode == "VMOVDDUP":
		t.emit("VDUP", low(0).as("D[0]"), at(1).as("D2"))
	case opcode == "DUP":
		t.emit("VDUP", at(1).as(fmt.Sprintf("S[%d]", o[0])), at(2).as("S4"))
	case opcode == "CNT":
		t.emit("VCNT", at(0).as("B16"), at(0).as("B16"))
	case opcode == "UADDLP":
		t.addBytes(at(0))
	case opcode == "VXORPD" && o[0] == o[1]:
		t.emit("VMOVI", "$0", at(2).as("B16"))
	case native[opcode][0] != "":
		shape := native[opcode][1]
		t.emit(native[opcode][0], at(0).as(shape), at(1).as(shape), at(2).as(shape))
	case scalar[opcode] != "":
		t.emit(scalar[opcode], low(0).float(), low(1).float(), low(2).float())
	case encoded[opcode].name != "":
		t.word(encoded[opcode], at(2), at(1), at(0))
	case opcode == "VSQRTSD":
		t.emit("FSQRTD", low(0).float(), low(2).float())
	case opcode == "VUCOMISD":
		t.emit("FCMPD", low(0).float(), low(1).float())
	case opcode == "VSQRTPD":
		t.word(fsqrt, at(1), at(0))
	case opcode == "VPSRLQ":
		t.emit("VUSHR", t.value(o[0]), at(1).as("D2"), at(2).as("D2"))
	case opcode == "VCMPPD" && o[0] == greater:
		t.word(fcmgt, at(3), at(2), at(1))
	case opcode == "VCMPPS" && o[0] == atLeast:
		t.word(fcmge.single(), at(3), at(2), at(1))
	case opcode == "VCMPPS" && o[0] == atMost:
		t.word(fcmge.single(), at(3), at(1), at(2))
	case opcode == "VBLENDVPD" && o[2] == o[3]:
		t.emit("VBIT", at(0).as("B16"), at(1).as("B16"), at(3).as("B16"))
	case opcode == "VFMSUB231PD":
		t.word(fneg, at(2), at(2))
		t.word(fmla, at(2), at(1), at(0))
	case opcode == "VFMSUB213PD":
		t.word(fneg, scratch, at(0))
		t.word(fmla, scratch, at(1), at(2))
		t.emit("VMOV", scratch.as("B16"), at(2).as("B16"))
	case opcode == "VFMADD213PD" && operand.IsMem(o[0]):
		t.word(fmla, at(0), at(1), at(2))
		t.emit("VMOV", scratch.as("B16"), at(2).as("B16"))
	default:
		return false
	}
	return true
}

// register returns an operand as a register. One in memory is brought to the scratch register by load.
func (t *translator) register(load string, o operand.Op) vector {
	if operand.IsMem(o) {
		t.emit(load, t.address(o), scratch.float())
		return scratch
	}
	v := vector{int(o.(reg.Physical).PhysicalIndex()), -1}
	if !operand.IsXMM(o) || v.index >= Registers {
		panic("a NEON kernel cannot use " + o.Asm())
	}
	if lane, ok := o.(Lane); ok {
		v.lane = lane.Number
	}
	return v
}

// move copies a whole register with FMOVQ, or with FMOVD lane 0 alone, clearing lane 1.
func (t *translator) move(opcode string, from, to operand.Op) {
	place := func(o operand.Op) string {
		if operand.IsMem(o) {
			return t.address(o)
		}
		return t.register(opcode, o).float()
	}
	if opcode == "FMOVQ" && !operand.IsMem(from) && !operand.IsMem(to) {
		t.emit("VMOV", t.register(opcode, from).as("B16"), t.register(opcode, to).as("B16"))
		return
	}
	t.emit(opcode, place(from), place(to))
}
