// Package buckets groups items by a small integer key, in linear time.
package buckets

// Index lists the numbers of the items that have each key, ascending.
type Index struct {
	// Items[Start[k]:Start[k+1]] have key k.
	Start, Items []int32
}

// New groups items 0 to items−1 by their key, which is below keys.
func New(keys, items int, key func(item int) int32) Index {
	start := make([]int32, keys+2)
	for i := range items {
		start[key(i)+2]++
	}
	for k := 2; k < len(start); k++ {
		start[k] += start[k-1]
	}
	order := make([]int32, items)
	for i := range items {
		next := &start[key(i)+1]
		order[*next] = int32(i)
		*next++
	}
	return Index{start[:keys+1], order}
}

// Of returns the items that have a key.
func (x Index) Of(key int32) []int32 { return x.Items[x.Start[key]:x.Start[key+1]] }
