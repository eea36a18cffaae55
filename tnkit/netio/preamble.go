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
	"github.com/tnkit/tnkit/internal/text/names"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// preamble is what the comment lines of a saved network say.
type preamble struct {
	spec       temporal.Spec
	rows       int // −1 if not stated
	names      []string
	attributes map[string][]string
	layout     *layout
	// spelled says that cells hold names as [spell] writes them, and not [portableLabels].
	spelled bool
	// asSaved says that rows go into the snapshots they were saved from, and not
	// into new bins.
	asSaved bool
}

// readPreamble reads the top of a file that tnkit saved, and sets the options
// that follow from it. For other files it returns nil.
func readPreamble(src rowSource, o *Options) (p *preamble, err error) {
	p = &preamble{rows: -1, attributes: map[string][]string{}, layout: &layout{named: true, width: 5}}
	text, isText := src.(textSource)
	switch about := src.about(); {
	case isText && bytes.HasPrefix(bytes.TrimPrefix(text.text.Head(), []byte{'"'}), []byte(signature+" ")):
		err = p.readText(text.text, o)
	case about.Preamble != "":
		err = p.readLines(about.Preamble)
	default:
		return nil, nil
	}
	p.apply(o)
	return p, err
}

func (p *preamble) readText(text *delimited.Reader, o *Options) error {
	top, _, _ := bytes.Cut(text.Head(), []byte{'\n'})
	text.Dialect = delimited.Dialect{Separator: ','}
	if i := bytes.IndexAny(top, ";\t"); i >= 0 { // a spreadsheet saved it again
		text.Separator = top[i]
	} else {
		o.Decimal = "."
	}
	p.spelled = true
	l := p.layout
	for row := range text.Peek() {
		if l.header.number > 0 {
			l.first = line{number: row.Line, fields: row.Strings()}
			break
		}
		if words := strings.Fields(string(row.Fields[0])); len(words) > 0 && words[0] == "#" {
			if err := p.entry(words[1:]); err != nil {
				return rowError(row, -1, "%s %w", quote(row.Text()), err)
			}
			continue
		}
		l.header = line{number: row.Line, text: row.Text(), fields: row.Strings()}.trimmed()
		if strings.Join(l.header.fields, ",") != savedHeader {
			return rowError(row, -1, "a saved network has the header %q, not %s", savedHeader, quote(row.Text()))
		}
	}
	if text.Err() == nil && l.header.number == 0 {
		return errors.New("the saved network is cut short before its header")
	}
	return text.Err()
}

// readLines reads the comment lines that another format keeps beside its rows.
func (p *preamble) readLines(lines string) error {
	p.layout.header.fields = strings.Split(savedHeader, ",")
	for text := range strings.Lines(lines) {
		if err := p.entry(strings.Fields(strings.TrimPrefix(text, "#"))); err != nil {
			return fmt.Errorf("the description of the saved network, at %s, %w", quote(text), err)
		}
	}
	return nil
}

// apply gives the columns their roles, and sets the options for them. Rows go by
// their snapshot's number, unless the options ask for other bins.
func (p *preamble) apply(o *Options) {
	p.asSaved = o.Bin == "" && o.Start == "" && o.End == "" && o.Zone == "" && o.Origin == ""
	positions := "-,time,source,target,weight"
	if p.asSaved {
		positions = "time,-,source,target,weight"
	}
	p.layout.at, _ = parsePositions(positions) // both lists are sound
	p.layout.undirected = p.spec.Undirected
	if o.Weight == "-" {
		p.layout.at[weight] = -1
	}
	o.TimeUnit, o.Comments = "s", "skip"
	if p.asSaved {
		return
	}
	axis := p.spec.Axis
	o.TimeUnit = string(axis.Unit)
	o.Bin = cmp.Or(o.Bin, strconv.FormatFloat(axis.Width(), 'f', -1, 64)+string(axis.Unit))
	if zone := axis.Origin.Location(); axis.Dated() {
		o.TimeUnit = ""
		if _, err := time.LoadLocation(zone.String()); err == nil && zone != time.Local {
			o.Zone = cmp.Or(o.Zone, zone.String())
		}
	}
}

// entry takes in one comment line. Lines that it does not know are remarks.
func (p *preamble) entry(words []string) (err error) {
	damaged := errors.New("is damaged")
	if len(words) < 2 {
		return nil
	}
	key, values := words[0], words[1:]
	sizes := map[string]int{"tnkit": 2, "directed": 1, "snapshots": 1, "rows": 1, "axis": 3, "origin": 3,
		"attribute": 1, "node": 1 + len(p.names)}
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
	return nil
}

// numberNodes returns, for each set, the listed nodes that its names stand for.
func (p *preamble) numberNodes(sets []*names.Set) (numbers [][]int32, err error) {
	known := make(map[string]int32, len(p.spec.Labels))
	for i, cell := range portableLabels(p.spec.Labels) {
		if p.spelled {
			cell = spell(p.spec.Labels[i])
		}
		known[cell] = int32(i)
	}
	for _, set := range sets {
		number := make([]int32, set.Len())
		for i := range number {
			name, ok := set.Name(int32(i)), false
			if number[i], ok = known[name]; !ok {
				return nil, fmt.Errorf(`a row has the node %s, which no line "# node" lists`, quote(name))
			}
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

// bins returns the bins in which a row's snapshot number is its snapshot.
func (p *preamble) bins(seen *tally) (*binning.Bins, error) {
	count, times := p.spec.Snapshots, seen.starts
	outside := times.found() && (times.soonest.Seconds < 0 || times.latest.Seconds >= int64(count))
	if outside || count < 1 || count > temporal.MaxSnapshots {
		return nil, fmt.Errorf("the rows have snapshots from %s to %s, and the network has %d",
			times.soonest, times.latest, count)
	}
	return binning.Numbered(count, p.spec.Axis), nil
}
