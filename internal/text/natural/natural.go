// Package natural orders names as people do: "class 2" before "class 10".
package natural

import (
	"cmp"
	"slices"
	"strings"
)

// Compare orders texts by their bytes, except that runs of digits are compared
// as whole numbers. It returns 0 only for equal texts.
func Compare(a, b string) int {
	x, y := a, b
	for x != "" && y != "" {
		m, n := digits(x), digits(y)
		order := 0
		if m > 0 && n > 0 {
			p, q := strings.TrimLeft(x[:m], "0"), strings.TrimLeft(y[:n], "0")
			order = cmp.Or(cmp.Compare(len(p), len(q)), cmp.Compare(p, q))
		} else {
			order, m, n = cmp.Compare(x[0], y[0]), 1, 1
		}
		if order != 0 {
			return order
		}
		x, y = x[m:], y[n:]
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(a, b))
}

// Distinct returns each of the names once, in the order of [Compare].
func Distinct(names []string) []string {
	var distinct []string
	seen := map[string]bool{}
	for _, name := range names {
		if !seen[name] {
			seen[name] = true
			distinct = append(distinct, name)
		}
	}
	slices.SortFunc(distinct, Compare)
	return distinct
}

// digits returns how many digits text begins with.
func digits(text string) int {
	n := 0
	for n < len(text) && '0' <= text[n] && text[n] <= '9' {
		n++
	}
	return n
}
