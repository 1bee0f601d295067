package neon

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The registers of x86 become R0 to R15. R18 belongs to the system, and R27 to R30 to Go.
const scratchInteger = "R16"

// addressRegisters hold sums of a base and an index, since an arm64 address has an index or an offset but not both.
var addressRegisters = [...]string{"R19", "R20", "R21", "R22", "R23", "R24", "R25"}

var integerOperations = map[string]string{
	"ADDQ": "ADD", "SUBQ": "SUB", "ANDQ": "AND", "ANDL": "ANDW", "XORQ": "EOR", "SHLQ": "LSL",
}

// conditions gives the arm64 form of each instruction that reads the flags, by the one before it that set them.
var conditions = map[[2]string]string{
	{"DECQ", "JNZ"}: "BNE", {"CMPQ", "JNE"}: "BNE", {"CMPQ", "JEQ"}: "BEQ", {"CMPQ", "JGE"}: "BGE", {"CMPQ", "JL"}: "BLT",
	{"VUCOMISD", "JCS"}: "BLT", {"CMPQ", "CMOVQHI"}: "HI",
}

// integer translates an instruction on general registers, and reports whether it was one.
func (t *translator) integer(i *ir.Instruction, previous string) bool {
	o, condition := i.Operands, conditions[[2]string{previous, i.Opcode}]
	switch opcode := i.Opcode; {
	case condition != "" && i.IsBranch:
		t.emit(condition, o[0].Asm())
	case condition != "":
		t.emit("CSEL", condition, general(o[0]), general(o[1]), general(o[1]))
	case opcode == "XORQ" && o[0] == o[1]:
		t.emit("MOVD", "ZR", general(o[1]))
	case integerOperations[opcode] != "":
		t.emit(integerOperations[opcode], t.value(o[0]), general(o[1]))
	case opcode == "INCQ":
		t.emit("ADD", "$1", general(o[0]))
	case opcode == "DECQ":
		t.emit("SUBS", "$1", general(o[0]))
	case opcode == "CMPQ":
		t.emit("CMP", t.value(o[1]), general(o[0]))
	case opcode == "RORXQ":
		t.emit("ROR", t.value(o[0]), general(o[1]), general(o[2]))
	case opcode == "IMUL3Q":
		t.emit("MOVD", t.value(o[0]), scratchInteger)
		t.emit("MUL", scratchInteger, general(o[1]), general(o[2]))
	case opcode == "MOVQ" && operand.IsMem(o[0]):
		t.emit("MOVD", t.address(o[0]), general(o[1]))
	case opcode == "MOVQ":
		t.emit("MOVD", t.value(o[0]), general(o[1]))
	case opcode == "MOVL" || opcode == "MOVLQZX":
		t.emit("MOVWU", t.address(o[0]), general(o[1]))
	case opcode == "LEAQ":
		t.emit("MOVD", "$"+t.address(o[0]), general(o[1]))
	case opcode == "PREFETCHT0":
		t.emit("PRFM", t.address(o[0]), "PLDL1KEEP")
	case opcode == "PREFETCHT1":
		t.emit("PRFM", t.address(o[0]), "PLDL2KEEP")
	case opcode == "RET":
		t.emit("RET")
	default:
		return false
	}
	return true
}

func general(register operand.Op) string {
	return fmt.Sprintf("R%d", register.(reg.Physical).PhysicalIndex())
}

// value returns an integer operand as a constant or a register.
func (t *translator) value(o operand.Op) string {
	switch o.(type) {
	case operand.Constant:
		n, err := strconv.ParseInt(o.Asm()[1:], 0, 64)
		if err != nil {
			panic(err)
		}
		return fmt.Sprint("$", n)
	case operand.Mem:
		t.emit("MOVD", t.address(o), scratchInteger)
		return scratchInteger
	}
	return general(o)
}

// address returns a place in memory as an offset from one register.
func (t *translator) address(o operand.Op) string {
	m := o.(operand.Mem)
	switch {
	case m.Base == reg.FramePointer:
		return m.Asm()
	case m.Base == reg.StackPointer:
		panic("a NEON kernel has no frame")
	case m.Index == nil && m.Base != reg.StaticBase:
		return fmt.Sprintf("%d(%s)", m.Disp, general(m.Base))
	}
	start := m.Offset(-m.Disp)
	held := slices.Index(t.addresses[:], start)
	if held < 0 {
		held, t.oldest = t.oldest, (t.oldest+1)%len(t.addresses)
		t.addresses[held] = start
		if m.Index == nil {
			t.emit("MOVD", "$"+start.Asm(), addressRegisters[held])
		} else {
			index := fmt.Sprintf("%s<<%d", general(m.Index), bits.TrailingZeros8(m.Scale))
			t.emit("ADD", index, general(m.Base), addressRegisters[held])
		}
	}
	return fmt.Sprintf("%d(%s)", m.Disp, addressRegisters[held])
}

// forget drops the addresses that were formed from registers which have changed.
func (t *translator) forget(changed []reg.Register) {
	for i, address := range t.addresses {
		for _, part := range operand.Registers(address) {
			if slices.ContainsFunc(changed, func(r reg.Register) bool { return r.ID() == part.ID() }) {
				t.addresses[i] = operand.Mem{}
			}
		}
	}
}
