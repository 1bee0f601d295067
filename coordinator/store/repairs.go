package store

import (
	"cmp"
	"hash/crc32"
	"slices"
)

// A record replaces any earlier failure of its graphs. When values replace a failure, the series is repaired, and
// whatever was computed from it before that position in the log is out of date. Both follow from the order of the log
// alone, so the one commit that stores a repair also retires the results that it outdates.

// index adds a record. The caller holds mu, unless the reader is not shared yet.
func (r *Reader) index(record Record, span Span) {
	span.First, span.Count, span.Failed, span.message = record.First, record.Count, record.Failure != "", messageSum(record)
	spans := r.series[record.Series]
	from, to := firstFrom(spans, record.First), firstFrom(spans, record.First+record.Count)
	kept := from + len(slices.DeleteFunc(spans[from:to], func(s Span) bool { return s.Failed }))
	spans = slices.Delete(spans, kept, to)
	r.series[record.Series] = slices.Insert(spans, firstFrom(spans, record.First+1), span)
	if kept < to && !span.Failed {
		r.markChanged(record.Series, span.position)
	}
}

// firstFrom returns the position of the first span that begins at the index or later.
func firstFrom(spans []Span, index int) int {
	i, _ := slices.BinarySearchFunc(spans, index, func(s Span, first int) int { return cmp.Compare(s.First, first) })
	return i
}

func messageSum(record Record) uint32 { return crc32.Checksum([]byte(record.Failure), castagnoli) }

// Repeats says whether a record is a failure that is stored already, with the same message.
func (r *Reader) Repeats(record Record) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	spans := r.series[record.Series]
	i := firstFrom(spans, record.First)
	return record.Failure != "" && i < len(spans) && spans[i].First == record.First && spans[i].Failed && spans[i].message == messageSum(record)
}

// Depend declares that the dependants are computed from the needed series. From then on the reader hides their results
// from before the last repair of any of those. It returns that repair's position in the log, or zero.
func (r *Reader) Depend(dependants, needed []Key) (repair uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, series := range needed {
		repair = max(repair, r.changed[series])
		r.dependants[series] = append(r.dependants[series], dependants)
	}
	r.expire(dependants, repair)
	return repair
}

func (r *Reader) markChanged(series Key, position uint64) {
	if position <= r.changed[series] {
		return
	}
	r.changed[series] = position
	for _, dependants := range r.dependants[series] {
		r.expire(dependants, position)
	}
}

func (r *Reader) expire(dependants []Key, before uint64) {
	for _, series := range dependants {
		r.series[series] = slices.DeleteFunc(r.series[series], func(s Span) bool { return s.position < before })
		r.markChanged(series, before)
	}
}
