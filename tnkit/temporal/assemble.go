package temporal

import (
	"context"
	"math/bits"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// parts holds a builder's links as integer keys, split by the high bits of the
// source into parts small enough to be sorted inside the processor's cache. A
// key is the source's other bits, then the target, then the snapshot.
type parts struct {
	lowBits, nodeBits, timeBits int

	start  []int // part p is keys[start[p]:start[p+1]]
	keys   []uint64
	weight []float64 // nil when all are 1
}

// linksPerWorker is the least work for which another goroutine pays.
const linksPerWorker = 1 << 15

// A part has about keysPerPart keys, which fit the second-level cache with their scratch
// space. There are at most 2^mostPartBits parts, since writing to more at once misses the cache.
const keysPerPart, mostPartBits = 1 << 13, 9

// Shift counts below are masked with 31 or 63. That changes no value, and spares the
// compiler its check for shifts that are too long.

// partition checks the links against the spec and deals them into parts.
func partition(spec Spec, batches []batch) (*parts, error) {
	total, weighted := 0, false
	for _, b := range batches {
		total += len(b.t)
		weighted = weighted || b.weight != nil
	}
	n, m := len(spec.Labels), spec.Snapshots
	p := &parts{nodeBits: bits.Len(uint(n - 1)), timeBits: bits.Len(uint(m - 1))}
	p.lowBits = max(0, p.nodeBits-min(mostPartBits, bits.Len(uint(total/keysPerPart))))
	p.lowBits = min(p.lowBits, 64-p.nodeBits-p.timeBits)
	p.start = make([]int, (n-1)>>p.lowBits+2)

	shares := parallel.Workers(total / linksPerWorker)
	share := func(s int) []batch { return batches[s*len(batches)/shares : (s+1)*len(batches)/shares] }
	next := make([][]int, shares)
	err := parallel.For(context.Background(), shares, func(_, s int) error {
		count, low := make([]int, len(p.start)-1), p.lowBits&31
		next[s] = count
		for _, b := range share(s) {
			for i, t := range b.t {
				from, to := b.from[i], b.to[i]
				if uint(t) >= uint(m) || uint(from) >= uint(n) || uint(to) >= uint(n) {
					return outside(int(t), int(from), int(to))
				}
				if spec.Undirected {
					from, to = min(from, to), max(from, to)
					b.from[i], b.to[i] = from, to
				}
				count[from>>low]++
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	offsets(p.start, next)
	p.keys = huge.Make[uint64](total)
	if weighted {
		p.weight = huge.Make[float64](total)
	}
	parallel.Each(shares, func(_, s int) {
		for _, b := range share(s) {
			p.deal(b, next[s])
		}
	})
	return p, nil
}

// offsets turns each worker's count per bucket into its first position there,
// and fills start with the bounds of the buckets.
func offsets(start []int, counts [][]int) {
	at := 0
	for bucket := range len(start) - 1 {
		for _, count := range counts {
			count[bucket], at = at, at+count[bucket]
		}
		start[bucket+1] = at
	}
}

// deal writes a batch's keys to their parts, at the positions in next.
func (p *parts) deal(b batch, next []int) {
	low, node, time := p.lowBits&31, p.nodeBits&63, p.timeBits&63
	keys, weight := p.keys, p.weight
	to, t := b.to[:len(b.from)], b.t[:len(b.from)]
	for i, from := range b.from {
		at := next[from>>low]
		next[from>>low] = at + 1
		keys[at] = (uint64(from&(1<<low-1))<<node|uint64(to[i]))<<time | uint64(t[i])
		if b.weight != nil {
			weight[at] = b.weight[i]
		} else if weight != nil {
			weight[at] = 1
		}
	}
}

// part returns the keys of part i and their weights, which may be nil.
func (p *parts) part(i int) ([]uint64, []float64) {
	if p.weight == nil {
		return p.keys[p.start[i]:p.start[i+1]], nil
	}
	return p.keys[p.start[i]:p.start[i+1]], p.weight[p.start[i]:p.start[i+1]]
}

// assemble sorts the parts, merges repeats and lays the links out by snapshot.
func (p *parts) assemble(spec Spec) (*Network, error) {
	shares := parallel.Workers(len(p.keys) / max(linksPerWorker, spec.Snapshots))
	first := make([]int, shares+1) // each worker has a run of parts, of about equal size
	for s := range first {
		first[s], _ = slices.BinarySearch(p.start, s*len(p.keys)/shares)
	}
	next, linkStart := make([][]int, shares), make([]int, shares+1)
	parallel.Each(shares, func(_, s int) {
		next[s] = make([]int, spec.Snapshots)
		var sorter radix
		for i := first[s]; i < first[s+1]; i++ {
			keys, weight := p.part(i)
			sorter.sort(keys, weight, p.timeBits, p.lowBits+p.nodeBits+p.timeBits)
			linkStart[s+1] += p.count(keys, next[s])
		}
	})
	for s := range shares {
		linkStart[s+1] += linkStart[s]
	}
	out := &snap.Sparse{Links: linkStart[shares], Start: make([]int, spec.Snapshots+1)}
	offsets(out.Start, next)
	entries := out.Start[spec.Snapshots]
	var links []Link
	parallel.Each(shares, func(_, s int) { // clearing the arrays takes long enough to share
		if s == 0 {
			links, out.Index = huge.Make[Link](out.Links), huge.Make[int32](entries)
		}
		if s == shares-1 && (p.weight != nil || entries < len(p.keys)) {
			out.Weight = huge.Make[float64](entries)
		}
	})
	if p.weight == nil { // writing the many ones in order is quicker than scattering them
		parallel.Each(shares, func(_, s int) {
			ones := out.Weight[s*len(out.Weight)/shares : (s+1)*len(out.Weight)/shares]
			for i := range ones {
				ones[i] = 1
			}
		})
	}
	err := parallel.For(context.Background(), shares, func(_, s int) (err error) {
		j := linkStart[s] - 1
		for i := first[s]; i < first[s+1] && err == nil; i++ {
			j, err = p.emit(&spec, i, links, j, out, next[s])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return spec.network(links, snap.Compact(out)), nil
}

// count adds the distinct keys of a sorted part to perSnapshot and returns the
// number of its distinct links.
func (p *parts) count(keys []uint64, perSnapshot []int) (links int) {
	if len(keys) == 0 {
		return 0
	}
	mask, previous := uint64(1)<<p.timeBits-1, keys[0]
	perSnapshot[previous&mask]++
	for _, key := range keys {
		perSnapshot[key&mask] += differ(key, previous)
		links += differ(key&^mask, previous&^mask)
		previous = key
	}
	return links + 1
}

// differ returns 1 if a and b differ and 0 if not, without a branch.
func differ(a, b uint64) int {
	changed := a ^ b
	return int((changed | -changed) >> 63)
}

// emit writes sorted part i to out. It numbers the part's links after j and
// returns the last number.
func (p *parts) emit(spec *Spec, i int, links []Link, j int, out *snap.Sparse, next []int) (int, error) {
	keys, weight := p.part(i)
	if len(keys) == 0 {
		return j, nil
	}
	node, time := p.nodeBits&63, p.timeBits&63
	index, firstSource, previous := out.Index, int32(i<<p.lowBits), ^(keys[0] >> time)
	for k := 0; k < len(keys); {
		key, end := keys[k], k+1
		for end < len(keys) && keys[end] == key {
			end++
		}
		// Whether a link is new cannot be predicted, so writing it again is quicker than a branch.
		pair := key >> time
		j, previous = j+differ(pair, previous), pair
		links[j] = Link{firstSource | int32(pair>>node), int32(pair & (1<<node - 1))}
		t := key & (1<<time - 1)
		at := next[t]
		next[t] = at + 1
		index[at] = int32(j)
		if weight != nil {
			out.Weight[at] = orderedSum(weight[k:end])
			if !finite(out.Weight[at]) {
				return j, spec.weightError(int(t), links[j], out.Weight[at])
			}
		} else if end-k > 1 {
			out.Weight[at] = float64(end - k)
		}
		k = end
	}
	return j, nil
}

// orderedSum adds the terms in ascending order, so that rounding is the same
// however they were listed.
func orderedSum(terms []float64) (sum float64) {
	if len(terms) > 2 {
		slices.Sort(terms)
	}
	for _, term := range terms {
		sum += term
	}
	return sum
}

// radix is the scratch space of a least-significant-digit radix sort.
type radix struct {
	keys        []uint64
	weight      []float64
	next, again []uint32
}

// sort orders keys of the given number of bits, and their weights if not nil.
// It skips the low timeBits when those ascend already, as they do in most files.
func (r *radix) sort(keys []uint64, weight []float64, timeBits, keyBits int) {
	// A digit's counters should fit the first-level cache, and be no more than the keys.
	const leastDigitBits, mostDigitBits = 6, 13
	shift, timeMask := timeBits, uint64(1)<<timeBits-1
	for i := 1; i < len(keys) && shift > 0; i++ {
		if keys[i]&timeMask < keys[i-1]&timeMask {
			shift = 0
		}
	}
	if len(keys) < 2 || shift == keyBits {
		return
	}
	most := min(mostDigitBits, max(leastDigitBits, bits.Len(uint(len(keys)))))
	passes := (keyBits - shift + most - 1) / most
	width := (keyBits - shift + passes - 1) / passes
	r.keys, r.weight = slices.Grow(r.keys[:0], len(keys)), slices.Grow(r.weight[:0], len(weight))
	r.next = slices.Grow(r.next[:0], 1<<width)
	src, dst, srcWeight, dstWeight := keys, r.keys[:len(keys)], weight, r.weight[:len(weight)]
	for range passes {
		next := r.next[:1<<width]
		digitStarts(next, src, shift)
		if weight != nil {
			r.again = append(r.again[:0], next...)
			moveByDigit(dstWeight, srcWeight, src, r.again, shift)
		}
		moveByDigit(dst, src, src, next, shift)
		src, dst, srcWeight, dstWeight = dst, src, dstWeight, srcWeight
		shift += width
	}
	if passes%2 == 1 {
		copy(keys, src)
		copy(weight, srcWeight)
	}
}

// digitStarts fills starts, whose length is a power of two, with the position of the
// first key that has each digit at the given bit.
//
//go:noinline
func digitStarts(starts []uint32, keys []uint64, shift int) {
	clear(starts)
	mask := uint64(len(starts) - 1)
	for _, key := range keys {
		starts[key>>(shift&63)&mask]++
	}
	at := uint32(0)
	for digit, count := range starts {
		starts[digit], at = at, at+count
	}
}

// moveByDigit moves each value to the next position for the digit of its key. Like
// [digitStarts] it is not inlined, so that all that its loop needs stays in registers.
//
//go:noinline
func moveByDigit[T any](dst, values []T, keys []uint64, next []uint32, shift int) {
	mask, values := uint64(len(next)-1), values[:len(keys)]
	for i, key := range keys {
		at := &next[key>>(shift&63)&mask]
		dst[*at] = values[i]
		*at++
	}
}
