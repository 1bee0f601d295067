package floatbytes

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"testing"
)

func TestAgreesWithEncodingBinary(t *testing.T) {
	for _, values := range [][]float64{nil, {1}, {-2.5, math.Inf(1), math.SmallestNonzeroFloat64}} {
		want, _ := binary.Append([]byte("x"), binary.LittleEndian, values)
		data := Append([]byte("x"), values)
		decoded := make([]float64, len(values))
		if Decode(decoded, data[1:]); !bytes.Equal(data, want) || !slices.Equal(decoded, values) {
			t.Errorf("%v became %x, and then %v", values, data, decoded)
		}
	}
}
