// Package doubt holds the cautions that a result or a loaded file carries. Each
// is a sentence for a reader with a code for a script.
package doubt

import (
	"fmt"
	"slices"
)

// Cautions is embedded in every result. The zero value has no doubts.
type Cautions struct {
	// Doubts are sentences on what a reader should know.
	Doubts []string
	// DoubtCodes has a code for each of Doubts, such as "few_snapshots". A
	// sentence may be reworded in a later release, and its code stays.
	DoubtCodes []string
}

// Holder is a pointer to [Cautions], or to a struct that embeds them.
type Holder interface{ cautions() *Cautions }

func (c *Cautions) cautions() *Cautions { return c }

// Doubted reports whether there is a doubt with the code.
func (c Cautions) Doubted(code string) bool { return slices.Contains(c.DoubtCodes, code) }

// Without returns the doubts that have another code.
func (c Cautions) Without(code string) (rest Cautions) {
	for i, other := range c.DoubtCodes {
		if other != code {
			Add(&rest, other, "%s", c.Doubts[i])
		}
	}
	return rest
}

// Add gives h one more doubt, unless it has that sentence already. The code is
// in lower case with underscores, and the sentence is formatted as by
// [fmt.Sprintf]. Copies of h that were made earlier are not changed.
func Add(h Holder, code, format string, args ...any) {
	c, sentence := h.cautions(), fmt.Sprintf(format, args...)
	if !slices.Contains(c.Doubts, sentence) {
		c.Doubts = append(slices.Clip(c.Doubts), sentence)
		c.DoubtCodes = append(slices.Clip(c.DoubtCodes), code)
	}
}

// Join returns the doubts of all lists in order, each sentence once.
func Join(lists ...Cautions) Cautions {
	var all Cautions
	for _, list := range lists {
		for i, sentence := range list.Doubts {
			Add(&all, list.DoubtCodes[i], "%s", sentence)
		}
	}
	return all
}

// Inherit puts the doubts about h's input before its own.
func Inherit(h Holder, input Cautions) { *h.cautions() = Join(input, *h.cautions()) }
