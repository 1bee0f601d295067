package store

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
)

// This file reads bbolt's pages (its format 2) with plain reads. bbolt's own reader cannot serve: it waits for the
// writer's lock, and it trusts a memory map, so a damaged file ends in a panic or a bus error.

const (
	pageSize    = 4096
	headerSize  = 16 // of a page, of one of its elements, and of a bucket
	metaSize    = 64
	boltMagic   = 0xED0CDAED
	boltVersion = 2

	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10
	bucketFlag   = 0x01

	maxKeySize = 64
	maxDepth   = 32
)

var (
	// errMoved says that a commit came between two reads, so that pages may have been reused.
	errMoved = errors.New("the store changed while it was read")
	errStop  = errors.New("stop walking")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// snapshot is the tree as one transaction left it. Its pages stay as they are until the next commit is visible.
type snapshot struct {
	file                               *os.File
	root, freelist, pages, transaction uint64
	// owners, if not nil, receives for each page the first page of the node that it is part of.
	owners []uint64
}

// entry is an element of a node: a child's page number in a branch, a value's place in the file in a leaf.
type entry struct {
	key          []byte
	child        uint64
	offset, size int64
	bucket       bool
}

type node struct {
	leaf    bool
	entries []entry
}

func readAt(file *os.File, b []byte, offset int64) error {
	_, err := file.ReadAt(b, offset)
	if errors.Is(err, io.EOF) {
		return damaged("the file is truncated")
	}
	return err
}

// latest picks the newer of the two meta pages that are whole, as bbolt does.
func latest(file *os.File) (*snapshot, error) {
	b := make([]byte, pageSize+headerSize+metaSize)
	if err := readAt(file, b, 0); err != nil {
		return nil, err
	}
	var newest *snapshot
	for _, meta := range [][]byte{b[headerSize:], b[pageSize+headerSize:]} {
		sum := fnv.New64a()
		sum.Write(meta[:56])
		if little.Uint32(meta) != boltMagic || little.Uint32(meta[4:]) != boltVersion ||
			little.Uint32(meta[8:]) != pageSize || little.Uint64(meta[56:]) != sum.Sum64() {
			continue
		}
		if transaction := little.Uint64(meta[48:]); newest == nil || transaction > newest.transaction {
			newest = &snapshot{file: file, transaction: transaction,
				root: little.Uint64(meta[16:]), freelist: little.Uint64(meta[32:]), pages: little.Uint64(meta[40:])}
		}
	}
	if newest == nil {
		return nil, damaged("it does not begin as a store does")
	}
	return newest, nil
}

// confirm returns errMoved if what was read since the snapshot was taken cannot be trusted, and otherwise err.
func (s *snapshot) confirm(err error) error {
	now, failure := latest(s.file)
	switch {
	case failure != nil:
		return failure
	case now.transaction != s.transaction:
		return errMoved
	}
	return err
}

// page returns the first page of a node and the size of the whole node.
func (s *snapshot) page(id uint64) (head []byte, size int64, err error) {
	if id < 2 || id >= s.pages {
		return nil, 0, damaged("page %d does not exist", id)
	}
	head = make([]byte, pageSize)
	if err := readAt(s.file, head, int64(id)*pageSize); err != nil {
		return nil, 0, err
	}
	count := uint64(little.Uint32(head[12:])) + 1
	if little.Uint64(head) != id || count > s.pages-id {
		return nil, 0, damaged("page %d has a bad header", id)
	}
	for p := id; s.owners != nil && p < id+count; p++ {
		if s.owners[p] != 0 && s.owners[p] != id {
			return nil, 0, damaged("page %d is used twice", p)
		}
		s.owners[p] = id
	}
	return head, int64(count) * pageSize, nil
}

func (s *snapshot) node(id uint64) (node, error) {
	head, size, err := s.page(id)
	if err != nil {
		return node{}, err
	}
	return s.parse(head, int64(id)*pageSize, size)
}

// parse reads the keys of the node that lies at offset and begins with head. It leaves the values on disk.
func (s *snapshot) parse(head []byte, offset, size int64) (node, error) {
	malformed := func() (node, error) { return node{}, damaged("page %d is malformed", offset/pageSize) }
	part := func(from, to int64) ([]byte, error) {
		if to <= int64(len(head)) {
			return head[from:to], nil
		}
		b := make([]byte, to-from)
		return b, readAt(s.file, b, offset+from)
	}
	flags, count := little.Uint16(head[8:]), int64(little.Uint16(head[10:]))
	next := headerSize * (count + 1)
	if next > size || (flags != leafPage && (flags != branchPage || count == 0)) {
		return malformed()
	}
	elements, err := part(headerSize, next)
	if err != nil {
		return node{}, err
	}
	n := node{leaf: flags == leafPage, entries: make([]entry, count)}
	for i := range n.entries {
		e, element := &n.entries[i], elements[headerSize*i:]
		if n.leaf {
			e.bucket, e.size = little.Uint32(element)&bucketFlag != 0, int64(little.Uint32(element[12:]))
			element = element[4:]
		} else {
			e.child = little.Uint64(element[8:])
		}
		start, keySize := headerSize*int64(i+1)+int64(little.Uint32(element)), int64(little.Uint32(element[4:]))
		end := start + keySize + e.size
		if start != next || keySize == 0 || keySize > maxKeySize || end > size {
			return malformed()
		}
		if e.key, err = part(start, start+keySize); err != nil {
			return node{}, err
		}
		if i > 0 && bytes.Compare(n.entries[i-1].key, e.key) >= 0 {
			return malformed()
		}
		e.offset, next = offset+start+keySize, end
	}
	return n, nil
}

// walkRoot visits the entries of the buckets themselves, from the given name on.
func (s *snapshot) walkRoot(from []byte, visit func(entry) error) error {
	root, err := s.node(s.root)
	if err != nil {
		return err
	}
	w := walker{from: from, visit: visit}
	return w.descend(s, root, nil, 0)
}

// bucket returns a bucket's top node. A small bucket lies inside its entry in the root.
func (s *snapshot) bucket(name string) (node, error) {
	var e entry
	err := s.walkRoot([]byte(name), func(first entry) error {
		e = first
		return errStop
	})
	if err != nil && !errors.Is(err, errStop) {
		return node{}, err
	}
	if string(e.key) == name && e.bucket && e.size >= headerSize {
		value := make([]byte, min(e.size, pageSize))
		if err := readAt(s.file, value, e.offset); err != nil {
			return node{}, err
		}
		if id := little.Uint64(value); id != 0 {
			return s.node(id)
		}
		if e.size >= 2*headerSize && little.Uint16(value[headerSize+8:]) == leafPage {
			return s.parse(value[headerSize:], e.offset+headerSize, e.size-headerSize)
		}
	}
	return node{}, damaged("its %q section is missing", name)
}

// walker visits the entries of a bucket in key order.
type walker struct {
	// from is the least key still wanted.
	from  []byte
	visit func(entry) error
	// skip, if set, is called instead of failing on a damaged subtree that appending to the bucket never touches.
	skip func()
}

// walk returns errMoved if it has to be called again with a later snapshot. It then goes on where it stopped.
func (w *walker) walk(s *snapshot, bucket string) error {
	top, err := s.bucket(bucket)
	if err != nil {
		return s.confirm(err)
	}
	return w.descend(s, top, nil, 0)
}

// descend walks a subtree whose keys lie below limit, which is nil along the right edge of the tree.
func (w *walker) descend(s *snapshot, n node, limit []byte, depth int) error {
	if n.leaf {
		return w.visitLeaf(s, n)
	}
	for i, e := range n.entries {
		below := limit
		if i+1 < len(n.entries) {
			below = n.entries[i+1].key
		}
		if below != nil && bytes.Compare(below, w.from) <= 0 {
			continue
		}
		child, err := s.node(e.child)
		if err == nil && (depth == maxDepth || !child.covers(e.key, below)) {
			err = damaged("page %d is out of place", e.child)
		}
		if err == nil {
			err = w.descend(s, child, below, depth+1)
		} else if err = s.confirm(err); errors.Is(err, ErrDamaged) && below != nil && w.skip != nil {
			w.skip()
			w.from, err = below, nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visitLeaf(s *snapshot, n node) error {
	if err := s.confirm(nil); err != nil {
		return err
	}
	for _, e := range n.entries {
		if bytes.Compare(e.key, w.from) < 0 {
			continue
		}
		if err := w.visit(e); err != nil {
			return err
		}
		w.from = append(bytes.Clone(e.key), 0)
	}
	return nil
}

func (n node) covers(first, limit []byte) bool {
	return len(n.entries) > 0 && bytes.Equal(n.entries[0].key, first) &&
		(limit == nil || bytes.Compare(n.entries[len(n.entries)-1].key, limit) < 0)
}

// checkFreelist makes sure that bbolt will not hand out a page in use. Every bucket must have been walked.
func (s *snapshot) checkFreelist() error {
	_, size, err := s.page(s.freelist)
	if err != nil {
		return err
	}
	b := make([]byte, size)
	if err := readAt(s.file, b, int64(s.freelist)*pageSize); err != nil {
		return err
	}
	count, ids := uint64(little.Uint16(b[10:])), b[headerSize:]
	if count == 0xFFFF {
		count, ids = little.Uint64(ids), ids[8:]
	}
	if little.Uint16(b[8:]) != freelistPage || count > uint64(len(ids)/8) {
		return damaged("its list of free pages is malformed")
	}
	for i := range count {
		id := little.Uint64(ids[8*i:])
		if id < 2 || id >= s.pages || s.owners[id] != 0 {
			return damaged("page %d is listed as free but is not", id)
		}
		s.owners[id] = id
	}
	return nil
}
