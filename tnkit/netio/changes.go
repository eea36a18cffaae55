package netio

import (
	"cmp"
	"slices"

	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
)

// change is a row that adds a link or removes it.
type change struct {
	from, to int32
	time     instant
	removes  bool
}

// pairChanges turns rows that add and remove links into links that last from their
// addition until their removal, or else to the end. Adding a link that is there
// changes nothing, and nor does removing one that is not.
func pairChanges(chunks []binning.Chunk, undirected bool, report *Report) binning.Chunk {
	changes := sortedChanges(chunks, undirected)
	var out binning.Chunk
	var starts, ends []instant
	open, stray := false, 0
	for i := 0; i < len(changes); {
		c, adds, removes := changes[i], 0, 0
		open = open && c.from == changes[i-1].from && c.to == changes[i-1].to
		for ; i < len(changes) && changes[i].from == c.from && changes[i].to == c.to && changes[i].time == c.time; i++ {
			if changes[i].removes {
				removes++
			} else {
				adds++
			}
		}
		report.Removals += removes
		// At one time, an open link is removed and a closed one is added, alternately while
		// such rows are left. The order of those rows in the file therefore does not matter.
		for ; open && removes > 0 || !open && adds > 0; open = !open {
			if open {
				ends[len(ends)-1] = c.time
				removes--
			} else {
				out.From, out.To = append(out.From, c.from), append(out.To, c.to)
				starts, ends = append(starts, c.time), append(ends, binning.Forever)
				adds--
			}
		}
		report.Merged += adds
		stray += removes
	}
	if stray > 0 {
		doubt.Add(report, "stray_removals",
			"Removals of links that were not there changed nothing (such rows: %d).", stray)
	}
	out.Start.Seconds, out.End.Seconds = make([]int64, len(starts)), make([]int64, len(starts))
	for i := range starts {
		out.Start.Set(i, starts[i])
		out.End.Set(i, ends[i])
	}
	return out
}

// sortedChanges lists the rows by link, and then by time.
func sortedChanges(chunks []binning.Chunk, undirected bool) (changes []change) {
	for _, c := range chunks {
		for i, from := range c.From {
			to := c.To[i]
			if undirected && from > to {
				from, to = to, from
			}
			changes = append(changes, change{from, to, c.Start.At(i), c.Weight != nil && c.Weight[i] < 0})
		}
	}
	slices.SortFunc(changes, func(a, b change) int {
		return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to),
			cmp.Compare(a.time.Seconds, b.time.Seconds), cmp.Compare(a.time.Nanos, b.time.Nanos))
	})
	return changes
}
