package neon

import "fmt"

// operation is a floating-point vector instruction, which Go's assembler cannot write.
type operation struct {
	name, arrangement string
	// code has every register 0. byLane is the same for the form that takes one lane as its last operand.
	code, byLane uint32
}

var (
	fadd   = operation{"fadd", "2d", 0x4e60d400, 0}
	fsub   = operation{"fsub", "2d", 0x4ee0d400, 0}
	fmul   = operation{"fmul", "2d", 0x6e60dc00, 0x4fc09000}
	fmla   = operation{"fmla", "2d", 0x4e60cc00, 0x4fc01000}
	fmls   = operation{"fmls", "2d", 0x4ee0cc00, 0x4fc05000}
	fdiv   = operation{"fdiv", "2d", 0x6e60fc00, 0}
	fabd   = operation{"fabd", "2d", 0x6ee0d400, 0}
	faddp  = operation{"faddp", "2d", 0x6e60d400, 0}
	fmaxnm = operation{"fmaxnm", "2d", 0x4e60c400, 0}
	fminnm = operation{"fminnm", "2d", 0x4ee0c400, 0}
	fcmgt  = operation{"fcmgt", "2d", 0x6ee0e400, 0}
	fcmge  = operation{"fcmge", "2d", 0x6e60e400, 0}
	fneg   = operation{"fneg", "2d", 0x6ee0f800, 0}
	fsqrt  = operation{"fsqrt", "2d", 0x6ee1f800, 0}
)

// single is the same operation on four float32s.
func (o operation) single() operation { return operation{o.name, "4s", o.code &^ (1 << 22), 0} }

// word writes an instruction as a number, with its mnemonic in a comment. The destination comes first, as there.
func (t *translator) word(o operation, operands ...vector) {
	code := o.code
	if o.byLane != 0 {
		if operands[1].lane >= 0 {
			operands[1], operands[2] = operands[2], operands[1]
		}
		if lane := operands[2].lane; lane >= 0 {
			code = o.byLane | uint32(lane)<<11
		}
	}
	mnemonic := o.name
	for k, v := range operands {
		code |= uint32(v.index) << []int{0, 5, 16}[k]
		if k > 0 {
			mnemonic += ","
		}
		if k == 2 && o.byLane != 0 && v.lane >= 0 {
			mnemonic += fmt.Sprintf(" v%d.d[%d]", v.index, v.lane)
		} else {
			mnemonic += fmt.Sprintf(" v%d.%s", v.whole(), o.arrangement)
		}
	}
	t.emit("WORD", fmt.Sprintf("$%#08x // %s", code, mnemonic))
}

// addBytes adds neighbouring parts of v, which double in size each time.
func (t *translator) addBytes(v vector) {
	parts, n := []string{"16b", "8h", "4s", "2d"}, v.whole()
	for size := range 3 {
		code := 0x6e202800 | size<<22 | n<<5 | n
		t.emit("WORD", fmt.Sprintf("$%#08x // uaddlp v%d.%s, v%d.%s", code, n, parts[size+1], n, parts[size]))
	}
}
