package netio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// preamble is what the comment lines of a saved network say.
type preamble struct {
	spec       temporal.Spec
	rows       int // −1 if not stated
	names      []string
	attributes map[string][]string
	columns    *columns
	// asSaved says that rows go into the snapshots they were saved from, and not
	// into new bins.
	asSaved bool
}

// readPreamble reads the top of a file that [Write] wrote, and sets the options
// that follow from it. For other files it returns nil.
func readPreamble(table *delimited.Reader, o *Options) (*preamble, error) {
	top, _, _ := bytes.Cut(table.Head(), []byte{'\n'})
	if !bytes.HasPrefix(bytes.TrimPrefix(top, []byte{'"'}), []byte(signature+" ")) {
		return nil, nil
	}
	table.Dialect = delimited.Dialect{Separator: ','}
	if i := bytes.IndexAny(top, ";\t"); i >= 0 { // a spreadsheet saved it again
		table.Separator = top[i]
	}
	p := &preamble{rows: -1, attributes: map[string][]string{}, asSaved: o.Bin == "" && o.Start == "" && o.End == "" && o.Zone == ""}
	c := &columns{at: [roles]int{2, 3, 0, 4, -1, -1, -1}, named: true, width: 5}
	for row := range table.Peek() {
		if c.header.number > 0 {
			c.first = line{number: row.Line, fields: row.Strings()}
			break
		}
		if words := strings.Fields(string(row.Fields[0])); len(words) > 0 && words[0] == "#" {
			if err := p.entry(words[1:]); err != nil {
				return nil, rowError(row, -1, "%s %w", quote(row.Text()), err)
			}
		} else if c.header = (line{number: row.Line, text: row.Text(), fields: row.Strings()}); strings.Join(c.header.trimmed().fields, ",") != savedHeader {
			return nil, rowError(row, -1, "a saved network has the header %q, not %s", savedHeader, quote(row.Text()))
		}
	}
	if table.Err() == nil && c.header.number == 0 {
		return nil, errors.New("the saved network is cut short before its header")
	}
	c.undirected, p.columns = p.spec.Undirected || o.Undirected, c
	if o.Weight == "-" {
		c.at[weight] = -1
	}
	o.TimeUnit, o.Comments = "s", "skip"
	if table.Separator == ',' {
		o.Decimal = "."
	}
	if axis := p.spec.Axis; !p.asSaved {
		c.at[when], o.TimeUnit = 1, string(axis.Unit)
		if o.Bin == "" {
			o.Bin = strconv.FormatFloat(axis.Width(), 'f', -1, 64) + string(axis.Unit)
		}
		if axis.Dated() {
			o.TimeUnit = ""
			if _, err := time.LoadLocation(axis.Origin.Location().String()); err == nil && axis.Origin.Location() != time.Local {
				o.Zone = cmp.Or(o.Zone, axis.Origin.Location().String())
			}
		}
	}
	return p, table.Err()
}

// entry takes in one comment line. Lines that it does not know are remarks.
func (p *preamble) entry(words []string) (err error) {
	damaged := errors.New("is damaged")
	if len(words) < 2 {
		return nil
	}
	key, values := words[0], words[1:]
	sizes := map[string]int{"tnkit": 2, "directed": 1, "snapshots": 1, "rows": 1, "axis": 3, "origin": 3, "attribute": 1, "node": 1 + len(p.names)}
	if size, known := sizes[key]; !known {
		return nil
	} else if size != len(values) {
		return damaged
	}
	for i, word := range values {
		if word == "%" {
			values[i] = ""
		} else if values[i], err = url.PathUnescape(word); err != nil {
			return damaged
		}
	}
	axis := &p.spec.Axis
	switch key {
	case "tnkit":
		if values[1] != strconv.Itoa(version) {
			return fmt.Errorf("is a later format than version %d, which this release reads; update tnkit", version)
		}
	case "directed":
		_, err = fmt.Sscan(values[0], &p.spec.Undirected)
		p.spec.Undirected = !p.spec.Undirected
	case "snapshots":
		p.spec.Snapshots, err = strconv.Atoi(values[0])
	case "rows":
		p.rows, err = strconv.Atoi(values[0])
	case "axis":
		axis.Unit = temporal.Unit(values[2])
		_, err = fmt.Sscan(values[0]+" "+values[1], &axis.Start, &axis.Step)
	case "origin":
		origin, timeErr := time.Parse(time.RFC3339Nano, values[0])
		offset, offsetErr := strconv.Atoi(values[2])
		axis.Origin, err = datetext.InZone(origin, values[1], offset), cmp.Or(timeErr, offsetErr)
	case "attribute":
		if p.spec.Labels != nil || slices.Contains(p.names, values[0]) {
			return damaged
		}
		p.names = append(p.names, values[0])
	case "node":
		p.spec.Labels = append(p.spec.Labels, values[0])
		for i, name := range p.names {
			p.attributes[name] = append(p.attributes[name], values[1+i])
		}
	}
	if err != nil {
		return damaged
	}
	return nil
}

func (p *preamble) check(rows int) error {
	if p.rows >= 0 && rows != p.rows {
		return fmt.Errorf(`the network was saved with %d rows and has %d, so the file is cut short or was edited; `+
			`if it is as you want it, delete its line "# rows"`, p.rows, rows)
	}
	if rows == 0 && !p.asSaved {
		return errNoRows
	}
	return nil
}

// numberNodes is [edgeList.numberNodes] for the nodes that the preamble lists.
func (p *preamble) numberNodes(parts []*interner) (labels []string, numbers [][]int32, err error) {
	known := make(map[string]int32, len(p.spec.Labels))
	for i, label := range p.spec.Labels {
		known[spell(label)] = int32(i)
	}
	for _, part := range parts {
		number := make([]int32, part.len())
		for i := range number {
			var ok bool
			if number[i], ok = known[string(part.at(int32(i)))]; !ok {
				return nil, nil, fmt.Errorf(`a row has the node %s, which no line "# node" lists`, quote(part.at(int32(i))))
			}
		}
		numbers = append(numbers, number)
	}
	return p.spec.Labels, numbers, nil
}

// bins returns the bins in which a row's snapshot number is its snapshot.
func (p *preamble) bins(seen tally) (*bins, error) {
	end := instant{seconds: int64(p.spec.Snapshots)}
	if seen.rows > 0 && (seen.soonest.seconds < 0 || !seen.latest.before(end)) || end.seconds > temporal.MaxSnapshots {
		return nil, fmt.Errorf("the rows have snapshots from %s to %s, and the network has %d", seen.soonest, seen.latest, end.seconds)
	}
	return &bins{width: width{length: instant{seconds: 1}}, end: end, count: p.spec.Snapshots, axis: p.spec.Axis}, nil
}
