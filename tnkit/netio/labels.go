package netio

import (
	"bytes"
	"math"
	"math/bits"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"

	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/internal/text/names"
	"github.com/tnkit/tnkit/tnkit/doubt"
)

// doubtLabels notes nodes that may be one node written in two ways, or none.
func doubtLabels(c *doubt.Cautions, labels []string) {
	var letters letterCase
	var negative []string
	numbers := 0
	for _, label := range labels {
		for _, char := range []byte(label) {
			letters |= caseOf[char]
		}
		if !isPlainSpelling(label) {
			letters = mixedCase
		}
		switch {
		case marksMissing(label):
			doubt.Add(c, "missing_as_node", "%s was read as the name of a node, not as a missing value.", quote(label))
		case marksTotal(label):
			doubt.Add(c, "total_as_node", "%s was read as the name of a node. If its rows are sums of others, "+
				"leave them out with %s.", quote(label), option("Where"))
		case strings.IndexByte(label, '\n') >= 0 && !c.Doubted("name_of_lines"):
			doubt.Add(c, "name_of_lines", "The name %s runs over several lines. "+
				"A stray quotation mark may have joined rows.", quote(label))
		case label[0] == '-' && isNumber(label):
			negative = append(negative, label)
		case label[0]-'0' <= 9:
			if numbers++; isRounded(label) && !c.Doubted("rounded_ids") {
				doubt.Add(c, "rounded_ids", "The node %s looks like a long id that a spreadsheet has rounded, "+
					"which can merge nodes.", quote(label))
			}
		}
	}
	const mostCodes = 3
	if len(negative) > 0 && len(negative) <= min(mostCodes, numbers) {
		doubt.Add(c, "negative_ids", "The only negative ids, %s, were read as nodes. If they are codes for none, "+
			"leave their rows out with %s.", quoteAll(negative, mostCodes), option("Where"))
	}
	if letters == mixedCase { // or else no two labels can have one plain form
		doubtTwins(c, labels)
	}
}

// marksMissing reports whether a label is how R, pandas, Stata, a database or a
// spreadsheet writes no value.
func marksMissing(label string) bool {
	switch label {
	case "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "None", "NULL", "null", `\N`, ".", "-", "?":
		return true
	}
	return label[0] == '#' && isCellError(label)
}

func marksTotal(label string) bool {
	switch label {
	case "Total", "TOTAL", "total", "Subtotal", "Grand Total", "Grand total":
		return true
	}
	return false
}

type letterCase byte

const (
	lowerCase letterCase = 1 << iota
	upperCase
	mixedCase = lowerCase | upperCase
)

// caseOf tells capitals from small letters. Bytes outside ASCII may be either.
var caseOf = func() (cases [256]letterCase) {
	for c := range byte(26) {
		cases['a'+c], cases['A'+c] = lowerCase, upperCase
	}
	for c := 0x80; c < len(cases); c++ {
		cases[c] = mixedCase
	}
	return cases
}()

// isPlainSpelling reports whether [appendPlain] can change nothing but letter case.
func isPlainSpelling(label string) bool {
	if last := label[len(label)-1]; last == '.' || last == 0 || strings.HasSuffix(label, ".0") {
		return false
	}
	return !mayBeNumber(label) || len(label) == 1 || label[0] != '0' && isDigits(label)
}

func mayBeNumber(label string) bool {
	return label[0]-'0' <= 9 || label[0] == '+' || label[0] == '-' || label[0] == '.'
}

func isDigits(text string) bool {
	for _, c := range []byte(text) {
		if c-'0' > 9 {
			return false
		}
	}
	return true
}

// doubtTwins notes labels that have one plain form.
func doubtTwins(c *doubt.Cautions, labels []string) {
	// An open hash table with half of a hash, and the place of a label plus 1.
	type slot struct{ check, place uint32 }
	slots, seed := make([]slot, 2<<bits.Len(uint(len(labels)))), rand.Uint64()
	clear(slots) // fresh pages that are first read and then written fault twice
	var plain []byte
	pairs, example := 0, ""
	for i, label := range labels {
		plain = appendPlain(plain[:0], label)
		hash := xxh3.HashSeed(plain, seed)
		for k := hash; ; k++ {
			at := &slots[k&uint64(len(slots)-1)]
			if at.place == 0 {
				*at = slot{uint32(hash >> 32), uint32(i + 1)}
				break
			}
			other := labels[at.place-1]
			if at.check == uint32(hash>>32) && bytes.Equal(appendPlain(nil, other), plain) {
				if pairs++; pairs == 1 && label == string(plain) {
					example = quote(label) + " and " + quote(other)
				} else if pairs == 1 {
					example = quote(other) + " and " + quote(label)
				}
				break
			}
		}
	}
	if pairs > 0 {
		doubt.Add(c, "twin_ids", "%s were kept as two nodes, since ids are text (such pairs: %d).", example, pairs)
	}
}

// appendPlain removes the differences that careless typing and programs make: in
// letter case, in the spelling of a number, and in zeros and points at the ends.
func appendPlain(out []byte, label string) []byte {
	if !names.IsASCII(label) {
		label = strings.ToLower(norm.NFKC.String(label))
	}
	if label != "" && mayBeNumber(label) && !isDigits(label) {
		label = plainNumber(label)
	}
	label = strings.TrimRight(strings.TrimSuffix(label, ".0"), ".\x00")
	for len(label) > 1 && label[0] == '0' {
		label = label[1:]
	}
	for _, c := range []byte(label) {
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		out = append(out, c)
	}
	return out
}

// plainNumber writes 1e+05, +100000, 100000.00 and 100,000 alike, and leaves other
// text as it is.
func plainNumber(label string) string {
	const exactDigits = 1e15
	if strings.Trim(label, "0123456789+-.,eE ") != "" {
		return label
	}
	for _, mark := range []delimited.Decimal{delimited.Point, delimited.Comma} {
		if x, err := mark.Float([]byte(label)); err == nil && math.Abs(x) < exactDigits {
			return strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	return label
}

func isRounded(label string) bool { return strings.Contains(label, "E+") && isNumber(label) }
