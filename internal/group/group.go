// Package group gathers the rows of a slice by a key.
package group

// Split gathers the rows that have the same key, in the order in which keys first appear.
func Split[Row any, Key comparable](rows []Row, key func(Row) Key) [][]Row {
	var parts [][]Row
	place := map[Key]int{}
	for _, row := range rows {
		k := key(row)
		i, seen := place[k]
		if !seen {
			i, place[k] = len(parts), len(parts)
			parts = append(parts, nil)
		}
		parts[i] = append(parts[i], row)
	}
	return parts
}

// Distinct lists the keys of rows in the order in which they first appear.
func Distinct[Row any, Key comparable](rows []Row, key func(Row) Key) []Key {
	var keys []Key
	seen := map[Key]bool{}
	for _, row := range rows {
		if k := key(row); !seen[k] {
			seen[k] = true
			keys = append(keys, k)
		}
	}
	return keys
}
