package records

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tnkit/tnkit/internal/formats/grid"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// member is an entry of the object that is the whole file.
type member struct {
	key string
	// value stands before the entry's value.
	value scanner
}

// members passes over the object that comes next, and returns its entries.
func (r *reader) members() (members []member, err error) {
	err = r.each(func(key []byte) error {
		if len(members) == grid.MaxColumns {
			return fmt.Errorf("%w: an object may have %d keys; write the records as an array",
				limit.ErrTooLarge, grid.MaxColumns)
		}
		r.peek()
		members = append(members, member{string(key), r.scanner})
		return r.skip(nil)
	})
	return members, err
}

func find(members []member, key string) (scanner, bool) {
	i := slices.IndexFunc(members, func(m member) bool { return m.key == key })
	if i < 0 {
		return scanner{}, false
	}
	return members[i].value, true
}

// document reads a file that is one object. It holds an array of records under
// some key, or a column under every key, or else it is the only record.
func (r *reader) document(members []member, sheet string) error {
	var arrays []string
	byColumn := len(members) > 0
	for _, m := range members {
		if m.value.holdsRecords() {
			arrays = append(arrays, m.key)
		}
		byColumn = byColumn && m.value.nested()
	}
	switch {
	case len(arrays) > 0:
		return r.arrayIn(members, arrays, sheet)
	case byColumn:
		return r.byColumn(members)
	}
	r.at = 0
	return r.record(nil)
}

// arrayIn reads the records under one of the keys. A graph as NetworkX and D3
// write it has them under "links" or "edges", beside "nodes" and "directed".
// A frame that pandas has split has its headings under "columns".
func (r *reader) arrayIn(members []member, keys []string, sheet string) error {
	links := slices.IndexFunc(keys, func(key string) bool { return key == "links" || key == "edges" })
	key := keys[max(links, 0)]
	switch {
	case slices.Contains(keys, sheet):
		key = sheet
	case sheet != "" || links < 0 && len(keys) > 1:
		return fmt.Errorf("the JSON has records under the keys %.40q; set Sheet (--sheet) to one of them",
			keys[:min(len(keys), 12)])
	}
	if headings, ok := find(members, "columns"); ok && headings.peek() == '[' && !headings.holdsRecords() {
		err := headings.each(func([]byte) error {
			name, err := headings.scalar()
			r.columns[string(name)] = len(r.grid.Facts.Names)
			r.grid.Facts.Names = append(r.grid.Facts.Names, string(name))
			if len(r.grid.Facts.Names) > grid.MaxColumns {
				return fmt.Errorf("%w: a table may have %d columns", limit.ErrTooLarge, grid.MaxColumns)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	if directed, ok := find(members, "directed"); ok {
		value, _ := directed.scalar() // what is not a scalar is not "false"
		r.grid.Facts.Undirected = string(value) == "false"
	}
	r.scanner, _ = find(members, key)
	return r.each(r.record)
}

// byColumn reads a table that has a column under each key: an array of its
// values, or as pandas writes by default, an object of them under the rows' labels.
// All columns must have the same rows in the same order.
func (r *reader) byColumn(members []member) error {
	const bytesPerValue = 64 // its label and its text, with the room that append leaves
	type entry struct{ label, text []byte }
	columns, values := make([][]entry, len(members)), 0
	for j, m := range members {
		r.grid.Facts.Names = append(r.grid.Facts.Names, m.key)
		err := m.value.each(func(label []byte) error {
			text, err := m.value.scalar()
			columns[j] = append(columns[j], entry{label, text})
			if values++; err == nil && values%(1<<16) == 0 {
				err = limit.Total(bytesPerValue*float64(values), "the JSON's columns", "save it as CSV or Parquet")
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("the JSON has no array of records, and %.40q is no column: %w", m.key, err)
		}
		if !slices.EqualFunc(columns[j], columns[0], func(a, b entry) bool { return bytes.Equal(a.label, b.label) }) {
			return fmt.Errorf("the JSON's columns %.40q and %.40q have different rows", members[0].key, m.key)
		}
	}
	for i := range columns[0] {
		for j, column := range columns {
			if err := r.grid.Set(j, column[i].text); err != nil {
				return err
			}
		}
		if err := r.grid.EndRow(i + 1); err != nil {
			return err
		}
	}
	return nil
}
