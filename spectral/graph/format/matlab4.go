package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strings"

	"specgrid/spectral/graph"
)

// A MAT-file of level 4 is a row of matrices, each with five numbers and its name before its values.
const (
	mat4HeaderBytes, maxMAT4NameBytes = 20, 1024
	mat4Text, mat4Sparse              = 1, 2
)

var mat4NumberTypes = []numberType{{'f', 8}, {'f', 4}, {'i', 4}, {'i', 2}, {'u', 2}, {'u', 1}}

type mat4Header struct {
	numberType
	order               binary.ByteOrder
	name                string
	kind, rows, columns int
	complex             bool
	// length counts the bytes up to the values.
	length int
}

// parseMAT4Header reads the four decimal digits of the type: byte order, 0, type of number and kind of matrix.
func parseMAT4Header(data []byte) (h mat4Header, ok bool) {
	for machine, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		var f struct{ Type, Rows, Columns, Imaginary, NameBytes uint32 }
		if _, err := binary.Decode(data, order, &f); err != nil {
			break
		}
		precision := int(f.Type / 10 % 100)
		if int(f.Type/1000) != machine || precision >= len(mat4NumberTypes) || f.Type%10 > mat4Sparse || f.Imaginary > 1 ||
			max(f.Rows, f.Columns) > math.MaxInt32 || f.NameBytes < 2 || int64(f.NameBytes) > int64(len(data)-mat4HeaderBytes) {
			continue
		}
		length := mat4HeaderBytes + int(f.NameBytes)
		name, _, ends := bytes.Cut(data[mat4HeaderBytes:length], []byte{0})
		h = mat4Header{mat4NumberTypes[precision], order, string(name), int(f.Type % 10), int(f.Rows), int(f.Columns), f.Imaginary == 1, length}
		return h, ends && len(name) > 0 && !strings.ContainsFunc(h.name, func(c rune) bool { return c < ' ' })
	}
	return h, false
}

func isMAT4(head []byte) bool {
	_, ok := parseMAT4Header(head[:min(len(head), mat4HeaderBytes+maxMAT4NameBytes)])
	return ok
}

func readMAT4(in *input) error {
	f := &arrayFile{in: in}
	for range maxArrays {
		start, err := in.raw.Peek(mat4HeaderBytes + maxMAT4NameBytes)
		if len(start) == 0 && errors.Is(err, io.EOF) {
			return f.finish()
		}
		h, ok := parseMAT4Header(start)
		size := float64(h.rows) * float64(h.columns) * float64(h.bytes)
		if h.complex {
			size *= 2
		}
		if !ok || size > maxMATBytes {
			return errMATStructure
		}
		_, _ = in.raw.Discard(h.length) // it was peeked
		e := &matElement{LimitedReader: io.LimitedReader{R: in.raw, N: int64(size)}}
		open := func(count int64) (*numbers, error) { return newNumbers(e, h.numberType, h.order, count), nil }
		switch err = nil; {
		case !in.wants(h.name):
		case h.kind == mat4Text:
			f.passOver(h.name, "text")
		case h.complex || h.kind == mat4Sparse && h.columns != 3:
			f.passOver(h.name, "complex numbers")
		case h.kind == mat4Sparse:
			err = f.mat4Sparse(h.name, h.rows-1, newNumbers(e, h.numberType, h.order, 3*int64(h.rows)))
		default:
			err = f.full(h.name, []int{h.rows, h.columns}, true, open)
		}
		if err == nil {
			err = e.close()
		}
		if err != nil {
			return err
		}
	}
	return errTooManyArrays
}

// mat4Sparse reads the rows, the columns and the values of the entries. A last entry gives the size.
func (f *arrayFile) mat4Sparse(name string, stored int, values *numbers) error {
	if stored < 0 {
		return errMATStructure
	}
	var places [2][]int32
	shape := make([]int, 2)
	for axis := range places {
		for len(places[axis]) < stored && values.err == nil {
			places[axis] = append(places[axis], int32(values.index(1, graph.MaxVertices)-1))
			if err := f.checkUnpacked(int64(len(places[axis]))); err != nil {
				return err
			}
		}
		shape[axis] = values.index(0, math.MaxInt32)
	}
	if values.err != nil || !f.isGraph(name, shape) {
		return about(name, values.err)
	}
	return f.sparse(name, shape, int64(stored), func(add addEntry) error {
		for i := 0; i < stored && values.err == nil; i++ {
			row, column := int(places[0][i]), int(places[1][i])
			if row >= shape[0] || column >= shape[1] {
				return errMATStructure
			}
			if err := add(row, column, values.next()); err != nil {
				return err
			}
		}
		return values.err
	})
}
