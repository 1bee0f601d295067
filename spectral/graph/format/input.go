package format

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits beside graph.MaxVertices and graph.MaxEdges, which hold for all graphs of a file together.
const (
	maxTokenBytes  = 32 << 20  // a line, a GML string or an XML token
	maxCells       = 1_000_000 // in a row of a table
	maxDepth       = 100       // of GML lists and XML elements
	maxGraphs      = 1_000_000
	maxBinaryBytes = 512 << 20 // of a file that must be held whole
	maxPackedBytes = 4 << 30   // of a graph from Python or R

	// A gzip stream may unpack to freeUnpackedBytes, or to maxUnpackRatio times its size if that is more.
	freeUnpackedBytes = 64 << 20
	maxUnpackRatio    = 200
	// A full matrix is mostly zeros and packs far better, so it is granted room by its cells.
	unpackedBytesPerCell = 32
	maxMatrixBytes       = 8 << 30

	// headBytes is the part of a file from which its format and separator are told.
	headBytes   = 256 << 10
	bufferBytes = 32 << 10
)

// input is a file, and the graphs read from it so far.
type input struct {
	source io.Reader
	// raw gives the bytes of the file, gunzipped. Binary formats read it.
	raw *bufio.Reader
	// text gives them as UTF-8 with "\n" line ends, once startText is called.
	text     *bufio.Reader
	stream   *lineEnds
	unpacker *unpacker // nil without gzip
	head     string
	line     int // the number of the line last returned
	// lines holds whole lines that nextLine has taken from text and not yet returned.
	lines   string
	tooLong error

	options     Options
	columnsUsed bool
	asked       string // the format that the user named, or ""
	format      string // the format being read

	// sheet is the one being read, and unwanted lists the variables that Options.Variable does not name.
	sheet    string
	unwanted []string

	networks        []Network
	vertices, edges int // of networks
}

func newInput(r io.Reader, o Options) (*input, error) {
	raw := bufio.NewReaderSize(r, bufferBytes)
	in := &input{source: r, raw: raw, options: o, asked: strings.ToLower(o.Format), stream: new(lineEnds)}
	if magic, _ := raw.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		in.unpacker = &unpacker{packed: countingReader{Reader: raw}, free: freeUnpackedBytes}
		unzipped, err := gzip.NewReader(&in.unpacker.packed)
		if err != nil {
			return nil, damagedGzip(err)
		}
		in.unpacker.unpacked.Reader = unzipped
		in.raw = bufio.NewReaderSize(in.unpacker, bufferBytes)
	}
	return in, nil
}

// allBytes returns the whole of a binary file, for formats that cannot be read from front to back.
func (in *input) allBytes() ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in.raw, maxBinaryBytes+1))
	if len(data) > maxBinaryBytes {
		return nil, fmt.Errorf("the file is larger than %d MiB, which is the limit for its format", maxBinaryBytes>>20)
	}
	return data, err
}

// textBuffers spares a small file the clearing of a large buffer.
var textBuffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, headBytes) }}

// startText begins to read the file as text, and sets head.
func (in *input) startText() {
	in.stream.source = transform.NewReader(in.raw, unicode.BOMOverride(transform.Nop))
	in.text = textBuffers.Get().(*bufio.Reader)
	in.text.Reset(in.stream)
	head, _ := in.text.Peek(headBytes)
	in.head = string(head)
	if len(head) == headBytes {
		if end := strings.LastIndexByte(in.head, '\n'); end > headBytes/2 {
			in.head = in.head[:end]
		}
	}
}

// close gives back the buffer of the text.
func (in *input) close() {
	if in.text != nil {
		in.text.Reset(nil)
		textBuffers.Put(in.text)
	}
}

// failure returns what ended the text early, if anything did.
func (in *input) failure() error {
	if in.tooLong != nil || errors.Is(in.stream.err, io.EOF) {
		return in.tooLong
	}
	return in.stream.err
}

// nextLine returns the next line without its end. After false, failure tells whether all was read.
func (in *input) nextLine() (line string, ok bool) {
	if in.lines == "" {
		in.lines = in.takeLines()
	}
	if in.lines == "" {
		return "", false
	}
	in.line++
	if end := strings.IndexByte(in.lines, '\n'); end >= 0 {
		line, in.lines = in.lines[:end], in.lines[end+1:]
	} else {
		line, in.lines = in.lines, ""
	}
	return line, true
}

// takeLines returns one line or more. Making one string of many saves a tenth of the time on short lines.
func (in *input) takeLines() string {
	ahead, _ := in.text.Peek(bufferBytes) // an error comes again with the next read
	if end := bytes.LastIndexByte(ahead, '\n'); end >= 0 {
		_, _ = in.text.Discard(end + 1)
		return string(ahead[:end+1])
	}
	piece, err := in.text.ReadSlice('\n')
	var long []byte
	for errors.Is(err, bufio.ErrBufferFull) {
		if long = append(long, piece...); len(long) > maxTokenBytes {
			in.tooLong = errorAt(in.line+1, "the line is longer than the limit of %d MiB", maxTokenBytes>>20)
			return ""
		}
		piece, err = in.text.ReadSlice('\n')
	}
	return string(long) + string(piece)
}

// expectCells lets a gzip stream unpack as far as a full matrix of that many cells needs.
func (in *input) expectCells(cells int64) {
	if in.unpacker != nil {
		in.unpacker.free = freeUnpackedBytes + min(cells, maxMatrixBytes/unpackedBytesPerCell)*unpackedBytesPerCell
	}
}

// lineEnds turns "\r\n" and "\r" into "\n". Its first error is final.
type lineEnds struct {
	source  io.Reader
	afterCR bool
	err     error
}

func (l *lineEnds) Read(p []byte) (int, error) {
	if l.err != nil {
		return 0, l.err
	}
	var n int
	n, l.err = l.source.Read(p)
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, l.err
	}
	kept := p[:0]
	for _, c := range p[:n] {
		if c == '\r' {
			kept = append(kept, '\n')
		} else if c != '\n' || !l.afterCR {
			kept = append(kept, c)
		}
		l.afterCR = c == '\r'
	}
	return len(kept), l.err
}

type countingReader struct {
	io.Reader
	count int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

// unpacker reads a gzip stream and stops one that grows out of all proportion.
type unpacker struct {
	packed, unpacked countingReader
	free             int64
	err              error // final, as a peek at the start would otherwise swallow it
}

func (u *unpacker) Read(p []byte) (int, error) {
	if u.err != nil {
		return 0, u.err
	}
	if u.unpacked.count > max(u.free, maxUnpackRatio*u.packed.count) {
		return 0, fmt.Errorf("the gzip data unpacks to over %d MiB and over %d times its size, which is the limit; if it is a real network, unpack it first",
			u.free>>20, maxUnpackRatio)
	}
	n, err := u.unpacked.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damagedGzip(err)
		u.err = err
	}
	return n, err
}

func damagedGzip(err error) error {
	return fmt.Errorf("the gzip data is damaged or cut short: %w", err)
}
