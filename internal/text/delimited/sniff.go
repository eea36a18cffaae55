package delimited

import (
	"bytes"
	"fmt"
	"strings"
)

// sampleRows is the number of rows from which the separator is told.
const sampleRows = 200

// Sniff sets the dialect for a table of at least the given number of columns.
// Unless the separator is given, by itself or as "tab" or "space", it is the
// one that splits most of the first rows alike.
func (r *Reader) Sniff(separator string, columns int) error {
	head := r.rest[:bytes.LastIndexByte(r.rest, '\n')+1]
	declared, ok := bytes.CutPrefix(head, []byte("sep="))
	if ok && separator == "" && len(declared) > 1 && declared[1] == '\n' {
		separator = string(declared[:1])
	}
	switch strings.ToLower(separator) {
	case "":
		r.Separator = guessSeparator(head, columns)
	case "tab", `\t`:
		r.Separator = '\t'
	case "space":
		r.Separator = ' '
	default:
		if len(separator) != 1 || separator == `"` {
			return fmt.Errorf(`the separator must be one character, "tab" or "space", not %q`, separator)
		}
		r.Separator = separator[0]
	}
	if r.Separator == ' ' {
		rows := r.Rows(Block{text: head})
		for n := 0; n < sampleRows && rows.Next(); n++ {
			for i := range rows.Fields {
				r.Clocks = r.Clocks || continuesDate(rows.Field(i-1), rows.Fields[i])
			}
		}
	}
	return r.Err()
}

func guessSeparator(head []byte, columns int) byte {
	for _, marked := range []bool{false, true} { // marked rows count only if there are no others
		for need := max(2, columns); need >= 2; need-- {
			best, most := byte(0), 0
			for _, separator := range []byte("\t;,|") {
				if n := agreement(head, separator, need, marked); n > most {
					best, most = separator, n
				}
			}
			// Titles, names and dates hold spaces too, so spaces must win clearly.
			if agreement(head, ' ', need, marked) > 2*most {
				return ' '
			} else if most > 0 {
				return best
			}
		}
	}
	return ','
}

// agreement counts the sampled rows that have the most frequent number of
// fields, among numbers of at least need.
func agreement(head []byte, separator byte, need int, marked bool) (most int) {
	widths := map[int]int{}
	rows := Dialect{Separator: separator}.Rows(Block{text: head})
	for n := 0; n < sampleRows && rows.Next(); {
		if rows.Marked != marked {
			continue
		}
		if n++; len(rows.Fields) >= need {
			widths[len(rows.Fields)]++
			most = max(most, widths[len(rows.Fields)])
		}
	}
	return most
}
