package format

import (
	"bytes"
	"cmp"
	"io"
	"math"
)

// maxMATTextBytes bounds a name, or the names of a struct's fields.
const maxMATTextBytes = 1 << 20

// matElement reads the content of one element of a MAT-file.
type matElement struct {
	io.LimitedReader
	kind    uint32
	padding int64
}

func (r *matReader) element(parent io.Reader) (*matElement, error) {
	tag := make([]byte, 8)
	if _, err := io.ReadFull(parent, tag); err != nil {
		return nil, damaged(err)
	}
	kind, size := r.order.Uint32(tag), int64(r.order.Uint32(tag[4:]))
	if small := kind >> 16; small > 0 { // up to four bytes share the tag
		return &matElement{io.LimitedReader{R: bytes.NewReader(tag[4:]), N: int64(small)}, kind & 0xffff, 0}, nil
	}
	return &matElement{io.LimitedReader{R: parent, N: size}, kind, -size & 7}, nil
}

// close moves to the next element.
func (e *matElement) close() error {
	_, err := io.CopyN(io.Discard, e.R, e.N+e.padding)
	return damaged(err)
}

func (r *matReader) numbers(parent io.Reader) (*matElement, *numbers, error) {
	e, err := r.element(parent)
	if err != nil {
		return nil, nil, err
	}
	t, ok := matNumberTypes[e.kind]
	if !ok {
		return nil, nil, errMATStructure
	}
	return e, newNumbers(e, t, r.order, e.N/int64(t.bytes)), nil
}

// integers reads a short list, such as the sizes of an array.
func (r *matReader) integers(parent io.Reader) (list []int, err error) {
	e, values, err := r.numbers(parent)
	if err != nil {
		return nil, err
	}
	for values.left > 0 && values.err == nil && len(list) < maxAxes {
		list = append(list, values.index(0, math.MaxInt32))
	}
	if values.left > 0 || values.err != nil {
		return nil, errMATStructure
	}
	return list, e.close()
}

func (r *matReader) text(parent io.Reader) (string, error) {
	e, err := r.element(parent)
	if err != nil || e.N > maxMATTextBytes {
		return "", cmp.Or(err, errMATStructure)
	}
	text, err := io.ReadAll(e)
	return string(text), cmp.Or(damaged(err), e.close())
}
