// Package floatbytes converts between float64s and their little-endian bytes. On nearly all processors that is one
// copy, several times faster than the loop of encoding/binary.
package floatbytes

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Append appends the bytes of values to data.
func Append(data []byte, values []float64) []byte {
	if cpu.IsBigEndian {
		data, _ = binary.Append(data, binary.LittleEndian, values)
		return data
	}
	return append(data, inMemory(values)...)
}

// Decode fills values from the start of data, which must be long enough.
func Decode(values []float64, data []byte) {
	if data = data[:8*len(values)]; cpu.IsBigEndian {
		_, _ = binary.Decode(data, binary.LittleEndian, values)
	} else {
		copy(inMemory(values), data)
	}
}

func inMemory(values []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values))
}
