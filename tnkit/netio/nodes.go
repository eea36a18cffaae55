package netio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/names"
	"github.com/tnkit/tnkit/internal/text/unpack"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// nodeTable is a table with a row for each node, matched to a network's nodes.
type nodeTable struct {
	file   *inputFile
	names  []string // of the columns
	id     int      // the column of the nodes' names
	rows   []line   // those about the network's nodes
	node   []int32  // the node of each row
	others int      // rows about other nodes
}

const idNames vocabulary = "id node nodeid nodesid name label holding holdingid farm farmid premises herd cph vertex"

func isIDName(name string) bool { return idNames.has(fold(name)) }

// loadNodeTable reads a table of nodes. Its columns are named by the list, by
// its header, or else by their positions.
func loadNodeTable(ctx context.Context, path, list string, o Options, labels []string) (t *nodeTable, err error) {
	number := make(map[string]int32, len(labels))
	for i, label := range labels {
		number[label] = int32(i)
	}
	read := func(src rowSource) error {
		lines, err := nodeLines(ctx, src, number)
		if err != nil {
			return err
		}
		if t, err = matchNodes(lines, list, number); err == nil {
			t.file = &inputFile{index: tableOfNodes, name: path, rowName: src.about().RowName}
		}
		return err
	}
	err = withFile(path, nil, func(r io.Reader) error {
		own := Options{Encoding: o.Encoding, Sheet: o.NodeSheet}
		return onlyFile(r, func(f *unpack.File) error { return withSource(f, own, 2, read) })
	})
	return t, err
}

// tableOfNodes is the index of such a file, which comes after all edge lists.
const tableOfNodes = math.MaxInt

// nodeLines returns the rows of a table of nodes, with its header if it has one.
func nodeLines(ctx context.Context, src rowSource, number map[string]int32) (lines []line, fault error) {
	if about := src.about(); about.Names != nil {
		lines = append(lines, line{fields: about.Names})
	}
	const bytesPerField = 64
	bytes := 0
	err := src.lines(ctx, func(l line) bool {
		if l.marked { // a comment, unless it is about a node such as #go or is the header
			own := line{number: l.number, fields: src.dialect().Split(l.text)}.trimmed()
			if _, isNode := number[names.Tidy(own.field(0))]; isNode {
				l = own
			} else if len(lines) > 0 || !isIDName(l.field(0)) {
				return true
			}
		}
		for i, field := range l.fields {
			if err := checkText(field); err != nil {
				fault = &RowError{Line: l.number, Column: i + 1, Err: fmt.Errorf("%s %w", quote(field), err)}
			}
			l.fields[i] = names.Tidy(field)
		}
		bytes += len(l.text) + bytesPerField*len(l.fields)
		if l.text = ""; len(lines)%1024 == 0 && fault == nil {
			fault = limit.Total(float64(bytes), "the table of nodes", "keep fewer of its rows or columns")
		}
		lines = append(lines, l)
		return fault == nil
	})
	return lines, cmp.Or(err, fault)
}

func matchNodes(lines []line, list string, number map[string]int32) (*nodeTable, error) {
	var hits []int // for each column, the rows in which it names a node
	for _, l := range lines {
		hits = append(hits, make([]int, max(0, len(l.fields)-len(hits)))...)
		for i, field := range l.fields {
			if _, ok := number[field]; ok {
				hits[i]++
			}
		}
	}
	if len(hits) < 2 {
		return nil, errors.New("a table of nodes needs a column of ids and at least one more")
	}
	t := new(nodeTable)
	top := nodeHeader(lines, number)
	if top >= 0 {
		t.names, lines = lines[top].fields, lines[top+1:]
	}
	if list != "" {
		t.names = strings.Split(strings.ReplaceAll(list, ", ", ","), ",")
	}
	t.id = -1
	for i, name := range t.names {
		if isIDName(name) && i < len(hits) && hits[i] > 0 && (t.id < 0 || hits[i] > hits[t.id]) {
			t.id = i
		}
	}
	if t.id < 0 { // the first column that names about as many nodes as any
		t.id = slices.IndexFunc(hits, func(n int) bool { return 2*n >= slices.Max(hits) })
	}
	for _, l := range lines {
		if list == "" && top >= 0 && len(l.fields) > len(t.names) {
			err := fmt.Errorf("the row has %d fields and the header %d", len(l.fields), len(t.names))
			return nil, &RowError{Line: l.number, Err: err}
		}
		if node, ok := number[l.field(t.id)]; ok {
			t.rows, t.node = append(t.rows, l), append(t.node, node)
		} else {
			t.others++
		}
	}
	if t.rows == nil {
		return nil, errors.New("no row names a node of the network; ids are text, so 007 and 7 differ")
	}
	for i := len(t.names); top < 0 && list == "" && i < len(hits); i++ {
		t.names = append(t.names, fmt.Sprintf("column%d", i+1))
	}
	return t, nil
}

// nodeHeader returns the first line that may be a header and names a column of
// ids, or else the first that may be one, or −1. Line 0 is a format's own header.
func nodeHeader(lines []line, number map[string]int32) int {
	const mostTitles = 50
	top := -1
	for i, l := range lines[:min(len(lines), mostTitles)] {
		namesID := slices.ContainsFunc(l.fields, isIDName)
		if l.number == 0 || namesID && isNodeHeader(l, lines, number) {
			return i
		} else if top < 0 && isNodeHeader(l, lines, number) {
			top = i
		}
	}
	return top
}

// isNodeHeader reports whether a line looks like names of columns, stands above
// all rows about nodes, and holds nothing that its columns repeat.
func isNodeHeader(l line, lines []line, number map[string]int32) bool {
	short := len(l.fields) < len(lines[len(lines)-1].fields)
	hasDigits := strings.ContainsAny(strings.Join(l.fields, ""), "0123456789")
	if len(l.fields) < 2 || (short || hasDigits) && !slices.ContainsFunc(l.fields, isIDName) {
		return false
	}
	for _, other := range lines {
		for i, field := range other.fields {
			_, isNode := number[field]
			if isNode && other.number <= l.number || other.number > l.number && field != "" && field == l.field(i) {
				return false
			}
		}
	}
	return true
}

// attributes returns the table's columns, with a value for each node.
func (t *nodeTable) attributes(path string, labels []string) (map[string][]string, error) {
	attributes := map[string][]string{}
	for column, name := range t.names {
		if name == "" || name == "-" || column == t.id {
			continue
		}
		if attributes[name] != nil {
			return nil, fmt.Errorf("%s: two columns are named %q", path, name)
		}
		values, from := make([]string, len(labels)), make([]int, len(labels))
		for k, l := range t.rows {
			node, value := t.node[k], l.field(column)
			if from[node] != 0 && values[node] != value {
				return nil, fmt.Errorf("%s: %s has the %s %s on line %d and %s on line %d",
					path, quote(labels[node]), name, quote(values[node]), from[node], quote(value), l.number)
			}
			values[node], from[node] = value, cmp.Or(from[node], l.number)
		}
		attributes[name] = values
	}
	return attributes, nil
}

// claims returns what the table says of its nodes' regions.
func (t *nodeTable) claims(path string) ([]claim, error) {
	column := -1
	for _, word := range strings.Fields(string(regionStems)) {
		if column < 0 {
			column = slices.IndexFunc(t.names, func(name string) bool { return fold(name) == word })
		}
		if column < 0 {
			column = slices.IndexFunc(t.names, func(name string) bool { return strings.Contains(fold(name), word) })
		}
	}
	if column < 0 && len(t.names) == 2 {
		column = 1 - t.id
	} else if column < 0 {
		return nil, fmt.Errorf(`%s: no column is named "region" among %q; name one so, `+
			"or keep only the nodes and their regions", path, t.names)
	}
	claims := make([]claim, len(t.rows))
	for k, l := range t.rows {
		claims[k] = claim{t.node[k], l.field(column), place{t.file, l.number}}
	}
	return claims, nil
}

// describeNodes gives a network the attributes that its file has, those of the
// table of nodes, and the regions.
func describeNodes(ctx context.Context, net *temporal.Network, o Options, nodes nodeFacts, report *Report) (
	_ *temporal.Network, err error,
) {
	if o.Nodes == "" && o.Regions == "" && len(nodes.attributes) == 0 && len(nodes.claims) == 0 {
		return net, nil
	}
	labels := net.Labels()
	attributes := map[string][]string{}
	maps.Copy(attributes, nodes.attributes)
	if o.Nodes != "" {
		if err := addNodeTable(ctx, attributes, o, labels, report); err != nil {
			return nil, err
		}
	}
	if o.Regions != "" {
		table, err := loadNodeTable(ctx, o.Regions, "", o, labels)
		if err != nil {
			return nil, err
		}
		more, err := table.claims(o.Regions)
		if err != nil {
			return nil, err
		}
		nodes.claims, report.Unlinked = append(nodes.claims, more...), max(report.Unlinked, table.others)
	}
	if len(nodes.claims) > 0 {
		if attributes[regionAttribute], err = settleRegions(labels, nodes.claims); err != nil {
			return nil, err
		}
	}
	for name, values := range attributes {
		if net, err = net.WithAttribute(name, values); err != nil {
			return nil, err
		}
	}
	return net, nil
}

func addNodeTable(ctx context.Context, attributes map[string][]string, o Options, labels []string,
	report *Report,
) error {
	table, err := loadNodeTable(ctx, o.Nodes, o.NodeColumns, o, labels)
	if err != nil {
		return err
	}
	columns, err := table.attributes(o.Nodes, labels)
	if err != nil {
		return err
	}
	for name, values := range columns {
		if strings.EqualFold(name, regionAttribute) {
			name = regionAttribute
		}
		attributes[name] = values
	}
	report.Unlinked += table.others
	listed := slices.Compact(slices.Sorted(slices.Values(table.node)))
	if missing := len(labels) - len(listed); missing > 0 {
		first := 0
		for first < len(listed) && int(listed[first]) == first {
			first++
		}
		doubt.Add(report, "nodes_not_listed", "The table of nodes lacks %d of the network's nodes, such as %s. "+
			"Their attributes are empty.", missing, quote(labels[first]))
	}
	return nil
}
