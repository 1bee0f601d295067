package format

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/flate"
)

const (
	zipMagic = "PK\x03\x04"
	// maxZipListBytes bounds the list of members, which is room for 100,000 of them.
	maxZipListBytes = 16 << 20
)

// firstZipMember returns the name of the first member of an archive, or "" for any other file.
func firstZipMember(head string) string {
	const nameAt = 30
	if !strings.HasPrefix(head, zipMagic) || len(head) < nameAt {
		return ""
	}
	return head[nameAt:min(len(head), nameAt+int(head[26])+int(head[27])<<8)]
}

// zipFile is an archive that counts the bytes read of it.
type zipFile struct {
	*zip.Reader
	whole *io.SectionReader
	read  int64
}

var errZipList = fmt.Errorf("its list of members is longer than the limit of %d MiB", maxZipListBytes>>20)

func openZip(in *input) (z *zipFile, err error) {
	z = new(zipFile)
	if z.whole, err = in.randomAccess(); err != nil {
		return nil, err
	}
	if z.Reader, err = zip.NewReader(z, z.whole.Size()); err != nil {
		return nil, fmt.Errorf("the file is cut short, or is no zip archive that can be read: %w", err)
	}
	z.RegisterDecompressor(zip.Deflate, flate.NewReader) // faster than the standard one
	return z, nil
}

// randomAccess leaves a plain file where it is, and holds a piped or gzipped one in memory.
func (in *input) randomAccess() (*io.SectionReader, error) {
	if file, ok := in.source.(*os.File); ok && in.unpacker == nil {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return io.NewSectionReader(file, 0, info.Size()), nil
		}
	}
	data, err := in.allBytes()
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}

func (z *zipFile) ReadAt(p []byte, offset int64) (int, error) {
	if z.read += int64(len(p)); z.Reader == nil && z.read > maxZipListBytes {
		return 0, errZipList
	}
	return z.whole.ReadAt(p, offset)
}
