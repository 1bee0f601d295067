package format

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

const (
	npyMagic          = "\x93NUMPY"
	maxNPYHeaderBytes = 64 << 10
	maxAxes           = 64 // as in NumPy
)

var errNPYHeader = errors.New("the NumPy header is damaged, or is not that of a plain array")

// npyArray is an array whose header has been read. npyio reads the header only: it would hold all values
// in memory, and only as the type in which they are stored.
type npyArray struct {
	dataType    string
	shape       []int
	columnMajor bool
	data        *bufio.Reader
}

func isNPY(s fileStart) bool { return strings.HasPrefix(s.head, npyMagic) }

func readNPY(in *input) error {
	f := &arrayFile{in: in}
	a, err := openNPY(in.raw)
	if err == nil {
		err = a.addTo(f, "")
	}
	if err != nil {
		return err
	}
	return f.finish()
}

func openNPY(r io.Reader) (a npyArray, err error) {
	a.data = bufio.NewReader(r)
	// npyio allocates whatever length a header states, and panics on some damaged ones.
	if start, _ := a.data.Peek(12); len(start) < 12 || start[6] > 1 && binary.LittleEndian.Uint32(start[8:]) > maxNPYHeaderBytes {
		return a, errNPYHeader
	}
	defer func() {
		if recover() != nil {
			err = errNPYHeader
		}
	}()
	reader, err := npy.NewReader(a.data)
	if err != nil {
		return a, errNPYHeader
	}
	header := reader.Header.Descr
	if len(header.Shape) > maxAxes || slices.ContainsFunc(header.Shape, func(size int) bool { return size < 0 }) {
		return a, errNPYHeader
	}
	a.dataType, a.shape, a.columnMajor = strings.Trim(header.Type, "'"), header.Shape, header.Fortran
	return a, nil
}

// numberType reads a type such as <f8.
func (a npyArray) numberType() (t numberType, ok bool) {
	if len(a.dataType) != 3 {
		return t, false
	}
	t.kind = a.dataType[1]
	t.bytes, _ = strconv.Atoi(a.dataType[2:])
	return t, t.valid()
}

func (a npyArray) numbers(t numberType, count int64) *numbers {
	if a.dataType[0] == '>' {
		return newNumbers(a.data, t, binary.BigEndian, count)
	}
	return newNumbers(a.data, t, binary.LittleEndian, count)
}

func (a npyArray) addTo(f *arrayFile, name string) error {
	t, ok := a.numberType()
	switch {
	case a.dataType == "|O":
		f.passOver(name, "pickled Python objects")
		return nil
	case !ok:
		f.passOver(name, "values of type "+shown(a.dataType))
		return nil
	}
	before := len(f.in.networks)
	err := f.full(name, a.shape, a.columnMajor, func(count int64) (*numbers, error) { return a.numbers(t, count), nil })
	if err != nil || len(f.in.networks) == before {
		return err
	}
	return about(name, a.end())
}

// end reads past the last value, which is where a checksum is tested.
func (a npyArray) end() error {
	_, err := a.data.ReadByte()
	switch {
	case err == nil:
		return errors.New("more data follows the array; save several arrays with numpy.savez")
	case errors.Is(err, io.EOF):
		return nil
	}
	return damaged(err)
}
