package format

import (
	"bytes"
	"compress/gzip"
	"io"
	"runtime"
	"strings"
	"testing"
)

// endless repeats a text for ever, so a reader that lacks a limit never returns.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func forever(start, repeated string) io.Reader {
	return io.MultiReader(strings.NewReader(start), &endless{text: strings.Repeat(repeated, 4096)})
}

func packed(t *testing.T, r io.Reader) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	if _, err := io.Copy(w, r); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestInputPastALimitIsRefused(t *testing.T) {
	comments := packed(t, strings.NewReader(strings.Repeat("#"+strings.Repeat(" ", 1022)+"\n", 1024)))
	whole := packed(t, strings.NewReader(strings.Repeat("1 2\n2 3\n", 100)))
	for phrase, r := range map[string]io.Reader{
		"file:2: the line is longer":  forever("1 2\n", "x"),
		"more than 1000000 cells":     strings.NewReader(strings.Repeat("1,", 3*maxCells)),
		"a word or string is longer":  forever(`graph [ label "`, "x"),
		"a tag or text is longer":     forever("<graphml>", "x"),
		"lists are nested deeper":     forever("graph [ ", "a [ "),
		"elements are nested deeper":  forever("<graphml>", "<a>"),
		"more than 50000000 vertices": forever("", "*Vertices 1000000\n"),
		"more than 500000000 edges":   strings.NewReader("%%MatrixMarket matrix coordinate\n9 9 99999999999999999999\n"),
		"times its size":              &endless{text: string(comments)},
		"damaged or cut short":        bytes.NewReader(whole[:len(whole)-4]),
		"the file is empty":           strings.NewReader(" \r\n"),
		"zip archive":                 strings.NewReader("PK\x03\x04"),
		"NumPy":                       strings.NewReader("\x93NUMPY\x01\x00"),
		"UTF-16 without":              strings.NewReader("1\x00 \x002\x00"),
	} {
		if _, err := Read(r, "file", Options{}); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
}

func TestSparseMatrixIsNoGzipBomb(t *testing.T) {
	const n, zero = 1700, "0.000000000000000000e+00 "
	line := packed(t, strings.NewReader(strings.Repeat(strings.Repeat(zero, n)+"\n", n/10)))
	if unpacked := n * n * len(zero); unpacked < freeUnpackedBytes || unpacked < maxUnpackRatio*10*len(line) {
		t.Fatal("the matrix is within the ordinary limit, so it tests nothing")
	}
	networks, err := Read(bytes.NewReader(bytes.Repeat(line, 10)), "file", Options{})
	if err != nil || networks[0].Graph.N != n {
		t.Errorf("got %v, %v", networks, err)
	}
}

func TestLargeNumbersCostNoMemory(t *testing.T) {
	for _, text := range []string{"1 4000000000\n4000000000 2\n", "*Vertices 49000000\n*Edges\n1 49000000\n"} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(strings.NewReader(text), "file", Options{})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err != nil || used > 2<<20 {
			t.Errorf("%q took %d bytes, %v", text, used, err)
		}
	}
}
