// Package safefile replaces files in one step, and only those that specgrid wrote.
package safefile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const draftPrefix = ".specgrid-draft-"

// ErrForeign marks a file that stands where specgrid would write, and is not its own.
var ErrForeign = errors.New("specgrid did not write this file, and will not replace it")

// Recogniser tells from a file's content whether specgrid wrote it.
type Recogniser func(content *bufio.Reader) bool

// StartsWith recognises the files that start with prefix.
func StartsWith(prefix string) Recogniser {
	return func(content *bufio.Reader) bool {
		start, _ := content.Peek(len(prefix))
		return string(start) == prefix
	}
}

// Whole recognises a file by all of its content, which no such file has more than 64 MiB of.
func Whole(own func([]byte) bool) Recogniser {
	return func(content *bufio.Reader) bool {
		data, err := io.ReadAll(io.LimitReader(content, 64<<20))
		return err == nil && own(data)
	}
}

// Owns reports whether path is a regular file that own recognises. A nil Recogniser recognises none.
func (own Recogniser) Owns(path string) bool {
	if info, err := os.Lstat(path); own == nil || err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return own(bufio.NewReader(file))
}

// Check returns ErrForeign if anything but a file of specgrid's own stands at path.
func (own Recogniser) Check(path string) error {
	if _, err := os.Lstat(path); err != nil || own.Owns(path) {
		return nil //nolint:nilerr // Writing reports a path that cannot be reached.
	}
	return fmt.Errorf("%s: %w; move it, or choose another place", path, ErrForeign)
}

// Draft is the next content of a file, kept under another name until Commit.
type Draft struct{ Path, draft string }

// Prepare writes a draft. The writer remembers its first error, so write need not check for one.
func Prepare(path string, mode fs.FileMode, write func(*bufio.Writer) error) (Draft, error) {
	d := Draft{path, filepath.Join(filepath.Dir(path), draftPrefix+rand.Text())}
	file, err := os.OpenFile(d.draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return Draft{}, &os.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	w := bufio.NewWriterSize(file, 64<<10)
	if err = write(w); err == nil {
		err = w.Flush()
	}
	if err == nil {
		// A power cut would otherwise leave an empty file, which the next run could not tell from a user's.
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		d.Discard()
		return Draft{}, err
	}
	return d, nil
}

// Bytes is a write function for content that is at hand.
func Bytes(content []byte) func(*bufio.Writer) error {
	return func(w *bufio.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// Commit puts the draft in place, so that a reader or a crash never meets half a file.
func (d Draft) Commit() error { return os.Rename(d.draft, d.Path) }

// Discard removes the draft, unless it was committed.
func (d Draft) Discard() { _ = os.Remove(d.draft) } // Sweep has another try.

// Replace puts content at path, unless a foreign file stands there.
func (own Recogniser) Replace(path string, mode fs.FileMode, content []byte) error {
	d, err := Prepare(path, mode, Bytes(content))
	if err != nil {
		return err
	}
	defer d.Discard()
	if err := own.Check(path); err != nil {
		return err
	}
	return d.Commit()
}

// Sweep removes the drafts that killed processes left in dir. A recent one may belong to a live process.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), draftPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
