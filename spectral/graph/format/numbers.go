package format

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"specgrid/internal/floatbytes"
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
	bigEndian bool
	source    *bufio.Reader
	left      int64
	// ahead holds values that next has decoded together, and taken counts those that it has returned.
	ahead []float64
	taken int
	// err is the first failure. After it every value is 0.
	err error
}

func newNumbers(r io.Reader, t numberType, order binary.ByteOrder, count int64) *numbers {
	size := count * int64(t.bytes)
	return &numbers{numberType: t, bigEndian: order == binary.BigEndian, left: count, source: bufio.NewReaderSize(io.LimitReader(r, size), int(min(size, 64<<10)))}
}

// next is not to be mixed with appendTo.
func (n *numbers) next() float64 {
	if n.taken == len(n.ahead) {
		left := n.left
		n.ahead, n.taken, n.left = n.appendTo(n.ahead[:0], int(max(1, min(left, 256)))), 0, left
	}
	if n.err != nil {
		return 0
	}
	n.taken, n.left = n.taken+1, n.left-1
	return n.ahead[n.taken-1]
}

// appendTo appends so many values, or fewer if it sets err. The list grows only as far as the file has data.
func (n *numbers) appendTo(values []float64, count int) []float64 {
	for count > 0 && n.err == nil {
		some := min(count, n.source.Size()/n.bytes)
		data, err := n.source.Peek(some * n.bytes)
		if n.err = damaged(err); err != nil {
			break
		}
		values = slices.Grow(values, some)[:len(values)+some]
		n.decode(values[len(values)-some:], data)
		_, _ = n.source.Discard(len(data))
		count, n.left = count-some, n.left-int64(some)
	}
	return values
}

// decode may overwrite data.
func (n *numbers) decode(values []float64, data []byte) {
	for at := 0; n.bigEndian && at < len(data); at += n.bytes {
		slices.Reverse(data[at : at+n.bytes])
	}
	order := binary.LittleEndian
	switch n.numberType {
	case numberType{'f', 8}:
		floatbytes.Decode(values, data)
	case numberType{'f', 4}:
		for i := range values {
			values[i] = float64(math.Float32frombits(order.Uint32(data[4*i : 4*i+4])))
		}
	case numberType{'f', 2}:
		for i := range values {
			values[i] = halfFloat(order.Uint16(data[2*i:]))
		}
	case numberType{'b', 1}, numberType{'u', 1}:
		for i, b := range data[:len(values)] {
			values[i] = float64(b)
		}
	case numberType{'i', 8}:
		for i := range values {
			values[i] = float64(int64(order.Uint64(data[8*i : 8*i+8])))
		}
	default:
		unused := 64 - 8*n.bytes
		for i := range values {
			var bits uint64
			for k, b := range data[i*n.bytes:][:n.bytes] {
				bits |= uint64(b) << (8 * k)
			}
			if values[i] = float64(bits); n.kind == 'i' {
				values[i] = float64(int64(bits<<unused) >> unused)
			}
		}
	}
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
