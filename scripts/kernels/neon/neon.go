// Package neon turns kernels that are described with avo into arm64 assembly.
//
// A description for NEON uses the 128-bit forms of the AVX instructions. After avo has allocated the registers, each
// instruction is replaced by the arm64 ones that do the same. An instruction that has no translation is an error.
package neon

import (
	"flag"
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/reg"
)

// Registers is how many vector registers a kernel may use. The translation keeps the last one for itself.
const Registers = 31

// Selected parses the command line. If that says -neon, it makes build.Generate write arm64 assembly.
func Selected() bool {
	selected := flag.Bool("neon", false, "generate for arm64")
	flag.Parse()
	if *selected {
		pass.Compile = pass.Concat(pass.Compile, pass.FunctionPass(translate))
	}
	return *selected
}

// Lane is one float64 of a register. It can be a factor of a product, and then counts in both lanes.
type Lane struct {
	reg.VecPhysical
	Number int
}

// AbsoluteDifference sets dst to |x − y|.
func AbsoluteDifference(y, x, dst reg.Register) { extra("FABD", y, x, dst) }

// Duplicate sets all four float32s of dst to one of x.
func Duplicate(lane int, x, dst reg.Register) { extra("DUP", operand.U8(lane), x, dst) }

// CountBits replaces each byte of v by the number of its bits.
func CountBits(v reg.Register) { extra("CNT", v, v, v) }

// AddBytes replaces each half of v by the sum of its bytes.
func AddBytes(v reg.Register) { extra("UADDLP", v, v, v) }

// extra adds an instruction that x86 lacks.
func extra(opcode string, a, b, dst operand.Op) {
	build.Instruction(&ir.Instruction{
		Opcode: opcode, Operands: []operand.Op{a, b, dst}, Inputs: []operand.Op{a, b}, Outputs: []operand.Op{dst},
	})
}

// translator collects the arm64 form of one function.
type translator struct {
	nodes []ir.Node
	// addresses[i] is what addressRegisters[i] holds, and oldest the next of them to be replaced.
	addresses [len(addressRegisters)]operand.Mem
	oldest    int
}

func translate(f *ir.Function) error {
	var t translator
	var previous string
	for _, node := range f.Nodes {
		i, ok := node.(*ir.Instruction)
		if !ok {
			t.nodes, previous = append(t.nodes, node), ""
			clear(t.addresses[:]) // A jump to a label brings other addresses.
			continue
		}
		if len(i.Suffixes) > 0 || !t.integer(i, previous) && !t.vector(i) {
			return fmt.Errorf("%s: no translation of %s after %q", f.Name, i.OpcodeWithSuffixes(), previous)
		}
		t.forget(i.OutputRegisters())
		previous = i.Opcode
	}
	// avo adds a frame to save BP, which arm64 does not need.
	f.Nodes, f.ISA, f.LocalSize = t.nodes, nil, 0
	return nil
}

// text is an operand in the syntax of Go's assembler.
type text string

func (t text) Asm() string { return string(t) }

func (t *translator) emit(opcode string, operands ...string) {
	i := &ir.Instruction{Opcode: opcode}
	if len(operands) > 0 {
		i.Operands = []operand.Op{text(strings.Join(operands, ", "))}
	}
	t.nodes = append(t.nodes, i)
}
