package format

import (
	"cmp"
	"fmt"

	"specgrid/spectral/graph"
)

// sparseArray reads the row of each entry, where each column starts, and then the values.
func (r *matReader) sparseArray(e *matElement, name string, shape []int, logical bool) error {
	if max(shape[0], shape[1]) > graph.MaxVertices {
		return about(name, tooManyVertices(0))
	}
	rows, err := r.indices(e, shape[0]-1, graph.MaxEdges)
	if err != nil {
		return about(name, err)
	}
	starts, err := r.indices(e, len(rows), int64(shape[1])+1)
	if err != nil || len(starts) != shape[1]+1 || starts[0] != 0 {
		return about(name, cmp.Or(err, errMATStructure))
	}
	stored := int64(starts[shape[1]])
	part, values, err := r.numbers(e)
	if err != nil {
		return about(name, err)
	}
	if logical && values.left < stored {
		values = newNumbers(part, numberType{'u', 1}, r.order, part.N) // MATLAB labels these bytes as doubles
	}
	return r.sparse(name, shape, stored, func(add addEntry) error {
		for column := range shape[1] {
			if starts[column] > starts[column+1] {
				return errMATStructure
			}
			for _, row := range rows[starts[column]:starts[column+1]] {
				value := values.next()
				if err := cmp.Or(values.err, add(int(row), column, value)); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// indices holds its result in memory, as the values come after them.
func (r *matReader) indices(e *matElement, highest int, most int64) (indices []int32, err error) {
	part, values, err := r.numbers(e)
	if err != nil {
		return nil, err
	}
	if values.left > most {
		return nil, fmt.Errorf("the sparse matrix has %d indices, where the limit is %d", values.left, most)
	}
	for values.left > 0 && values.err == nil {
		indices = append(indices, int32(values.index(0, highest)))
		if err := r.checkUnpacked(int64(len(indices))); err != nil {
			return nil, err
		}
	}
	return indices, cmp.Or(values.err, part.close())
}
