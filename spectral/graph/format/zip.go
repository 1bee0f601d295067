package format

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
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

// openZip returns the archive and all its bytes.
func openZip(in *input) (*zip.Reader, []byte, error) {
	whole, err := in.allBytes()
	if err != nil {
		return nil, nil, err
	}
	limited := &limitedReaderAt{bytes.NewReader(whole), maxZipListBytes}
	archive, err := zip.NewReader(limited, int64(len(whole)))
	switch {
	case limited.left < 0:
		return nil, nil, fmt.Errorf("the archive's list of members is longer than the limit of %d MiB", maxZipListBytes>>20)
	case err != nil:
		return nil, nil, fmt.Errorf("the file is no zip archive, or is cut short: %w", err)
	}
	limited.left = 1 << 62
	return archive, whole, nil
}

type limitedReaderAt struct {
	io.ReaderAt
	left int64
}

func (l *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if l.left -= int64(len(p)); l.left < 0 {
		return 0, errors.New("past the limit")
	}
	return l.ReaderAt.ReadAt(p, offset)
}
