package e2e

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const sectorSize = 512

// content is a file's bytes or, if entries is not nil, a folder's names.
type content struct {
	data    []byte
	entries map[string]*inode
}

func (c content) clone() content { return content{bytes.Clone(c.data), maps.Clone(c.entries)} }

func (c *content) resize(size int) {
	c.data = append(c.data, make([]byte, max(0, size-len(c.data)))...)[:size]
}

// change alters a content. Given a source of chance, it may do so in part.
type change func(*content, *rand.Rand)

// inode promises only what POSIX does: a change is safe once that very file or folder has been flushed.
type inode struct {
	cached, flushed content
	unflushed       []change
}

func newFolder() *inode {
	return &inode{cached: content{entries: map[string]*inode{}}, flushed: content{entries: map[string]*inode{}}}
}

func (n *inode) apply(c change) {
	c(&n.cached, nil)
	n.unflushed = append(n.unflushed, c)
}

func (n *inode) flush() { n.flushed, n.unflushed = n.cached.clone(), nil }

// afterFailure returns what a power failure leaves: none, some or all of the unflushed changes, in any order.
func (n *inode) afterFailure(random *rand.Rand) content {
	c, kept := n.flushed.clone(), []float64{0, 0.5, 0.9, 1}[random.IntN(4)]
	for _, i := range random.Perm(len(n.unflushed)) {
		if random.Float64() < kept {
			n.unflushed[i](&c, random)
		}
	}
	return c
}

// writing is torn one time in three: each sector is then written, left, or written up to some byte.
func writing(offset int, data []byte) change {
	return func(c *content, random *rand.Rand) {
		c.resize(max(len(c.data), offset+len(data)))
		torn, at := random != nil && random.IntN(3) == 0, offset
		for sector := range slices.Chunk(data, sectorSize) {
			size := len(sector)
			if torn {
				size = []int{size, 0, random.IntN(size)}[random.IntN(3)]
			}
			copy(c.data[at:], sector[:size])
			at += len(sector)
		}
	}
}

// naming moves an inode from one name in a folder to another, atomically. Either name may be empty.
func naming(n *inode, from, to string) change {
	return func(c *content, _ *rand.Rand) {
		delete(c.entries, from)
		if to != "" {
			c.entries[to] = n
		}
	}
}

// find returns the inode at a path from n, or nil.
func (n *inode) find(path string) *inode {
	for name := range strings.SplitSeq(path, "/") {
		if n != nil && name != "." {
			n = n.cached.entries[name]
		}
	}
	return n
}

// perform makes one recorded call on the tree under n.
func (n *inode) perform(t *testing.T, c systemCall) {
	if len(c.paths) == 0 {
		return
	}
	target, folder, name := n.find(c.paths[0]), n.find(filepath.Dir(c.paths[0])), filepath.Base(c.paths[0])
	switch c.name {
	case "mkdirat":
		folder.apply(naming(newFolder(), "", name))
	case "openat":
		if target == nil {
			folder.apply(naming(&inode{}, "", name))
		} else if strings.Contains(c.arguments, "O_TRUNC") {
			target.apply(func(file *content, _ *rand.Rand) { file.resize(0) })
		}
	case "write":
		target.apply(writing(len(target.cached.data), c.data))
	case "pwrite64":
		target.apply(writing(c.number, c.data))
	case "ftruncate":
		target.apply(func(file *content, _ *rand.Rand) { file.resize(c.number) })
	case "fsync", "fdatasync":
		target.flush()
	case "unlinkat":
		folder.apply(naming(nil, name, ""))
	case "renameat", "renameat2":
		if to := n.find(filepath.Dir(c.paths[1])); to == folder {
			folder.apply(naming(target, name, filepath.Base(c.paths[1])))
		} else {
			folder.apply(naming(nil, name, ""))
			to.apply(naming(target, "", filepath.Base(c.paths[1])))
		}
	default:
		t.Fatalf("the model of a disk lacks %s", c.name)
	}
}

// export replaces what lies at path with the tree under n, as view shows each of its inodes.
func (n *inode) export(t *testing.T, path string, view func(*inode) content) {
	err, c := os.RemoveAll(path), view(n)
	if err == nil && c.entries == nil {
		err = os.WriteFile(path, c.data, 0o666)
	} else if err == nil {
		err = os.Mkdir(path, 0o777)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range slices.Sorted(maps.Keys(c.entries)) {
		c.entries[name].export(t, filepath.Join(path, name), view)
	}
}
