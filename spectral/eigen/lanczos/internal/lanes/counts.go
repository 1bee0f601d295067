package lanes

// Words is a set of the numbers below Members, as one bit each.
type Words = [Count]uint64

const (
	// Members is the number of bits in Words.
	Members = 64 * Count
	// Digits is the number of binary digits in a count.
	Digits = 14
	// Batch is the number of sets that CountMembers takes at a time.
	Batch = 32
)

// Counts holds a count for each number below Members. Entry i is the set of those whose count has the binary digit i,
// so that a few logical operations add to all the counts at once.
type Counts = [Digits]Words

// CountMembers counts how many of the chosen sets have each member. Their number is a multiple of Batch.
// It trusts every one of chosen to index sets.
func CountMembers(counts *Counts, sets []Words, chosen []uint16) {
	countMembers(counts, sets, chosen[:len(chosen)/Batch*Batch])
}

// AddCounts adds more to counts.
func AddCounts(counts, more *Counts) { addCounts(counts, more) }

// AddShared counts the members that sets i and j share, for j ≤ i, and adds that to totals[i(i+1)/2+j], word by word.
func AddShared(totals, sets []Words) { addShared(totals[:len(sets)*(len(sets)+1)/2], sets) }
