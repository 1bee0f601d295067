package format

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

var errCutShort = errors.New("the file is cut short or damaged: it has less data than it states")

// numberType is a binary number as NumPy names it: the kind is 'f', 'i', 'u' or 'b'.
type numberType struct {
	kind  byte
	bytes int
}

func (t numberType) valid() bool {
	switch t.kind {
	case 'b':
		return t.bytes == 1
	case 'f', 'i', 'u':
		return t.bytes == 2 || t.bytes == 4 || t.bytes == 8 || t.bytes == 1 && t.kind != 'f'
	}
	return false
}

// numbers streams the values of a binary array, so that its zeros take no memory.
type numbers struct {
	numberType
	order  binary.ByteOrder
	source *bufio.Reader
	left   int64
	// err is the first failure. After it every value is 0.
	err error
}

func newNumbers(r io.Reader, t numberType, order binary.ByteOrder, count int64) *numbers {
	size := count * int64(t.bytes)
	return &numbers{numberType: t, order: order, left: count, source: bufio.NewReaderSize(io.LimitReader(r, size), int(min(size, 64<<10)))}
}

func (n *numbers) next() float64 {
	if n.err != nil {
		return 0
	}
	data, err := n.source.Peek(n.bytes)
	if err != nil {
		n.err = damaged(err)
		return 0
	}
	var bits uint64
	switch n.bytes {
	case 1:
		bits = uint64(data[0])
	case 2:
		bits = uint64(n.order.Uint16(data))
	case 4:
		bits = uint64(n.order.Uint32(data))
	default:
		bits = n.order.Uint64(data)
	}
	_, _ = n.source.Discard(n.bytes)
	n.left--
	switch unused := 64 - 8*n.bytes; {
	case n.kind == 'i':
		return float64(int64(bits<<unused) >> unused)
	case n.kind != 'f':
		return float64(bits)
	case n.bytes == 2:
		return halfFloat(uint16(bits))
	case n.bytes == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// index returns the next value if it is a whole number from low to high, and otherwise sets err.
func (n *numbers) index(low, high int) int {
	value := n.next()
	if n.err == nil && (value != math.Trunc(value) || value < float64(low) || value > float64(high)) {
		n.err = fmt.Errorf("the sparse matrix is damaged: expected an index from %d to %d, found %v", low, high, value)
	}
	if n.err != nil {
		return low
	}
	return int(value)
}

// halfFloat decodes IEEE binary16.
func halfFloat(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// damaged explains a failure to read binary data.
func damaged(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCutShort
	}
	return fmt.Errorf("the file is damaged: %w", err)
}
