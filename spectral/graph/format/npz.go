package format

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"specgrid/spectral/graph"
)

// isNPZ leaves a zipped folder of .npy files to be refused as an archive.
func isNPZ(s fileStart) bool {
	first := firstZipMember(s.head)
	return strings.HasSuffix(first, ".npy") && s.extension != ".zip" || first != "" && s.extension == ".npz"
}

// readNPZ reads what numpy.savez and scipy.sparse.save_npz write.
func readNPZ(in *input) error {
	archive, err := openZip(in)
	if err != nil {
		return err
	}
	f := &arrayFile{in: in, packed: &archive.read}
	members := map[string]*zip.File{}
	for _, member := range archive.File {
		members[member.Name] = member
	}
	for _, member := range archive.File {
		name, isArray := strings.CutSuffix(member.Name, ".npy")
		if prefix, part := sparsePrefix(members, name); part != "" {
			name = strings.TrimRight(prefix, "_.-/")
			if part == "data" && in.wants(name) {
				if err := (&scipyMatrix{members: members, prefix: prefix}).addTo(f, name); err != nil {
					return err
				}
			}
			continue
		}
		if isArray && holdsIDs(name, nil) {
			if a, err := openMember(member); err == nil && holdsIDs(name, a.shape) {
				f.addIDs(name, a.ids())
			}
		}
		if !in.wants(name) {
			continue
		}
		if !isArray {
			f.passOver(name, "no NumPy array")
			continue
		}
		a, err := openMember(member)
		if err != nil {
			return about(name, err)
		}
		if err := a.addTo(f, name); err != nil {
			return err
		}
	}
	return f.finish()
}

// sparsePrefix splits the name of an array of a sparse matrix, such as adj_indptr. The part is "" for any other.
func sparsePrefix(members map[string]*zip.File, name string) (prefix, part string) {
	for _, part := range []string{"data", "shape", "format", "indices", "indptr", "row", "col", "offsets", "_is_array"} {
		prefix, ok := strings.CutSuffix(name, part)
		has := func(part string) bool { return members[prefix+part+".npy"] != nil }
		if ok && has("data") && has("shape") && (has("format") || has("indptr") || has("row")) {
			return prefix, part
		}
	}
	return "", ""
}

func openMember(member *zip.File) (npyArray, error) {
	r, err := member.Open() // holds only memory, so it need not be closed
	if err != nil {
		return npyArray{}, damaged(err)
	}
	return openNPY(r)
}

// scipyMatrix reads the arrays of a sparse matrix side by side. After the first failure they are empty.
type scipyMatrix struct {
	members map[string]*zip.File
	prefix  string
	err     error
	opened  []scipyPart
}

type scipyPart struct {
	*numbers
	npyArray npyArray
}

var errSciPyParts = errors.New("the sparse matrix is damaged: the sizes of its arrays do not agree")

func (s *scipyMatrix) open(name string) scipyPart {
	if member := s.members[s.prefix+name+".npy"]; member == nil {
		s.err = cmp.Or(s.err, fmt.Errorf("the sparse matrix lacks its array %q, or has more than two axes", name))
	} else if a, err := openMember(member); err != nil {
		s.err = cmp.Or(s.err, about(name, err))
	} else if t, ok := a.numberType(); !ok {
		s.err = cmp.Or(s.err, fmt.Errorf("the sparse matrix has values of type %s, which are no real numbers", shown(a.dataType)))
	} else {
		count := 1.0
		for _, size := range a.shape {
			count = min(count*float64(size), 1<<50)
		}
		s.opened = append(s.opened, scipyPart{a.numbers(t, int64(count)), a})
		return s.opened[len(s.opened)-1]
	}
	return scipyPart{numbers: &numbers{err: s.err}}
}

// failure returns the first failure of any array.
func (s *scipyMatrix) failure() error {
	for i := 0; s.err == nil && i < len(s.opened); i++ {
		s.err = s.opened[i].err
	}
	return s.err
}

// layout returns SciPy's name for it. Where the file has none, CSC is read as CSR, which transposes the matrix.
func (s *scipyMatrix) layout() (string, error) {
	stated := s.members[s.prefix+"format.npy"]
	if stated == nil && s.members[s.prefix+"indptr.npy"] != nil {
		return "csr", nil
	} else if stated == nil {
		return "coo", nil
	}
	a, err := openMember(stated)
	if err != nil {
		return "", err
	}
	text, _ := io.ReadAll(io.LimitReader(a.data, 12))
	return strings.ReplaceAll(string(text), "\x00", ""), nil // older files have it in UTF-32
}

func (s *scipyMatrix) addTo(f *arrayFile, name string) error {
	layout, err := s.layout()
	if err != nil {
		return about(name, err)
	}
	sizes, data := s.open("shape"), s.open("data")
	if s.err == nil && sizes.left != 2 {
		return errors.New("the sparse array is no matrix, as it does not have two axes")
	}
	shape := []int{sizes.index(0, math.MaxInt32), sizes.index(0, math.MaxInt32)}
	if s.failure() != nil || !f.isGraph(name, shape) {
		return about(name, s.err)
	}
	return f.sparse(name, shape, data.left, func(add addEntry) error {
		switch layout {
		case "csr":
			err = s.compressed(shape[0], shape[1], data, add)
		case "csc":
			err = s.compressed(shape[1], shape[0], data, func(column, row int, value float64) error { return add(row, column, value) })
		case "coo":
			err = s.coordinates(shape, data, add)
		case "dia":
			err = s.diagonals(shape, data, add)
		default:
			return fmt.Errorf("SciPy's sparse format %s is not read; save matrix.tocsr()", shown(layout))
		}
		if err = cmp.Or(s.failure(), err); err != nil {
			return err
		}
		if slices.ContainsFunc(s.opened, func(p scipyPart) bool { return p.left > 0 }) {
			return errSciPyParts
		}
		for _, part := range s.opened {
			err = cmp.Or(err, part.npyArray.end())
		}
		return err
	})
}

func (s *scipyMatrix) compressed(rows, columns int, data scipyPart, add addEntry) error {
	starts, indices := s.open("indptr"), s.open("indices")
	if starts.left != int64(rows)+1 || indices.left != data.left {
		return errSciPyParts
	}
	stored := int(data.left)
	for row, at := 0, starts.index(0, 0); row < rows && s.failure() == nil; row++ {
		for end := starts.index(at, stored); at < end && s.failure() == nil; at++ {
			if err := add(row, indices.index(0, columns-1), data.next()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scipyMatrix) coordinates(shape []int, data scipyPart, add addEntry) error {
	rows, columns := s.open("row"), s.open("col")
	if rows.left != data.left || columns.left != data.left {
		return errSciPyParts
	}
	for data.left > 0 && s.failure() == nil {
		if err := add(rows.index(0, shape[0]-1), columns.index(0, shape[1]-1), data.next()); err != nil {
			return err
		}
	}
	return nil
}

// diagonals reads one row of data for each diagonal, indexed by column. What falls outside the matrix is padding.
func (s *scipyMatrix) diagonals(shape []int, data scipyPart, add addEntry) error {
	offsets, sizes := s.open("offsets"), data.npyArray.shape
	if len(sizes) != 2 || offsets.left != int64(sizes[0]) || offsets.left > graph.MaxEdges {
		return errSciPyParts
	}
	if data.npyArray.columnMajor {
		return errors.New("diagonals in Fortran order are not read; save matrix.tocsr()")
	}
	for offsets.left > 0 && s.failure() == nil {
		offset := offsets.index(-math.MaxInt32, math.MaxInt32)
		for column := 0; column < sizes[1] && data.err == nil; column++ {
			if row, value := column-offset, data.next(); 0 <= row && row < shape[0] && column < shape[1] {
				if err := add(row, column, value); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
