package netio

import (
	"bytes"
	"math/bits"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"
)

// doubtLabels notes nodes that may be one node written in two ways, or none.
func (r *Report) doubtLabels(labels []string) {
	var broken, rounded string
	var kinds byte
	for _, label := range labels {
		for _, c := range []byte(label) {
			kinds |= kindOf[c]
		}
		if last := label[len(label)-1]; len(label) > 1 && label[0] == '0' || last == '.' || last == 0 || strings.HasSuffix(label, ".0") {
			kinds = mixed
		}
		if label == "NA" || label == "NaN" || label == "NULL" || label[0] == '#' && isCellError([]byte(label)) {
			r.doubt("%s was read as the name of a node, not as a missing value.", quote(label))
		} else if broken == "" && strings.IndexByte(label, '\n') >= 0 {
			broken = label
			r.doubt("The name %s runs over several lines. A stray quotation mark may have joined rows.", quote(label))
		} else if rounded == "" && label[0]-'0' <= 9 && isRounded(label) {
			rounded = label
			r.doubt("The node %s looks like a long id that a spreadsheet has rounded, which can merge nodes.", quote(label))
		}
	}
	if kinds == mixed { // or else no two can have one plain form
		r.doubtTwins(labels)
	}
}

// kindOf tells capitals from small letters. Bytes outside ASCII may be either.
var kindOf = func() (kinds [256]byte) {
	for c := range byte(26) {
		kinds['a'+c], kinds['A'+c] = 1, 2
	}
	copy(kinds[0x80:], bytes.Repeat([]byte{mixed}, 0x80))
	return kinds
}()

const mixed = 3

// doubtTwins notes labels that have one plain form.
func (r *Report) doubtTwins(labels []string) {
	var plain []byte
	first := make([]uint64, 2<<bits.Len(uint(len(labels)))) // an open table: half a hash, and a label's place plus 1
	clear(first)                                            // fresh pages that are first read and then written fault twice
	pairs, example := 0, ""
	for i, label := range labels {
		plain = appendPlain(plain[:0], label)
		hash := xxh3.HashSeed(plain, seed)
		for k := hash; ; k++ {
			slot := &first[k&uint64(len(first)-1)]
			if *slot == 0 {
				*slot = hash>>32<<32 | uint64(i+1)
				break
			}
			if other := uint32(*slot) - 1; *slot>>32 == hash>>32 && bytes.Equal(appendPlain(nil, labels[other]), plain) {
				if pairs++; pairs == 1 {
					example = quote(labels[other]) + " and " + quote(label)
					if label == string(plain) {
						example = quote(label) + " and " + quote(labels[other])
					}
				}
				break
			}
		}
	}
	if pairs > 0 {
		r.doubt("%s were kept as two nodes, since ids are text (such pairs: %d).", example, pairs)
	}
}

// appendPlain removes the differences that careless typing and spreadsheets make.
func appendPlain(out []byte, label string) []byte {
	if !isASCII(label) {
		label = strings.ToLower(norm.NFKC.String(label))
	}
	label = strings.TrimSuffix(label, ".0")
	for n := len(label); n > 0 && (label[n-1] == '.' || label[n-1] == 0); n-- {
		label = label[:n-1]
	}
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

func isRounded(label string) bool { return strings.Contains(label, "E+") && isNumber(label) }
