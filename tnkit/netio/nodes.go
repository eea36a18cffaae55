package netio

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// nodeTable is a table with a row for each node, matched to a network's nodes.
type nodeTable struct {
	names  []string // of the columns
	id     int      // the column of the nodes' names
	rows   []line   // those about the network's nodes
	node   []int32  // the node of each row
	others int      // rows about other nodes
}

var idNames = strings.Fields("id node nodeid nodesid name label holding holdingid farm farmid premises herd cph vertex")

func isIDName(name string) bool { return slices.Contains(idNames, fold(name)) }

// loadNodeTable reads a table of nodes. Its columns are named by the list, by
// its header, or else by their positions.
func loadNodeTable(path, list string, o Options, labels []string) (t *nodeTable, err error) {
	number := make(map[string]int32, len(labels))
	for i, label := range labels {
		number[label] = int32(i)
	}
	err = withFile(path, func(file *os.File) error {
		content, err := delimited.Unpack(file)
		if err != nil {
			return err
		}
		table, err := openTable(content, "", o.Encoding, 2)
		if err != nil {
			return err
		}
		var lines []line
		for row := range table.Peek() {
			l := line{number: row.Line, fields: make([]string, len(row.Fields))}
			for i, field := range row.Fields {
				if err := checkText(field); err != nil && !row.Marked {
					return rowError(row, i, "%s %w", quote(field), err)
				}
				l.fields[i] = string(tidy(field))
			}
			if _, isNode := number[l.fields[0]]; isNode || !row.Marked {
				lines = append(lines, l.trimmed())
			} else if l.fields = uncomment(table, row.Text()); len(lines) == 0 && isIDName(l.field(0)) {
				lines = append(lines, l.trimmed())
			}
		}
		if table.Err() != nil {
			return table.Err()
		}
		t, err = matchNodes(lines, list, number)
		return err
	})
	return t, err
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
	top := -1
	for i, l := range lines[:min(len(lines), 50)] {
		if (top < 0 || slices.ContainsFunc(l.fields, isIDName) && !slices.ContainsFunc(lines[top].fields, isIDName)) && isNodeHeader(l, lines, number) {
			top = i
		}
	}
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
			return nil, &RowError{l.number, 0, fmt.Errorf("the row has %d fields and the header %d", len(l.fields), len(t.names))}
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

// isNodeHeader reports whether a line looks like names of columns, stands above
// all rows about nodes, and holds nothing that its columns repeat.
func isNodeHeader(l line, lines []line, number map[string]int32) bool {
	if len(l.fields) < 2 || !slices.ContainsFunc(l.fields, isIDName) &&
		(len(l.fields) < len(lines[len(lines)-1].fields) || strings.ContainsAny(strings.Join(l.fields, ""), "0123456789")) {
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
	for _, word := range []string{"region", "corop", "province", "county"} {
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
		return nil, fmt.Errorf(`%s: no column is named "region" among %q; name one so, or keep only the nodes and their regions`, path, t.names)
	}
	claims := make([]claim, len(t.rows))
	for k, l := range t.rows {
		claims[k] = claim{t.node[k], l.field(column), path, l.number}
	}
	return claims, nil
}

// describeNodes adds the given attributes, those of the table of nodes, and the
// regions.
func describeNodes(net *temporal.Network, o Options, given map[string][]string, claims []claim, report *Report) (*temporal.Network, error) {
	if o.Nodes == "" && o.Regions == "" && len(given) == 0 && len(claims) == 0 {
		return net, nil
	}
	labels := net.Labels()
	attributes := map[string][]string{}
	maps.Copy(attributes, given)
	if o.Nodes != "" {
		table, err := loadNodeTable(o.Nodes, o.NodeColumns, o, labels)
		if err != nil {
			return nil, err
		}
		columns, err := table.attributes(o.Nodes, labels)
		if err != nil {
			return nil, err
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
			report.doubt("The table of nodes lacks %d of the network's nodes, such as %s. Their attributes are empty.", missing, quote(labels[first]))
		}
	}
	if o.Regions != "" {
		table, err := loadNodeTable(o.Regions, "", o, labels)
		if err != nil {
			return nil, err
		}
		more, err := table.claims(o.Regions)
		if err != nil {
			return nil, err
		}
		claims, report.Unlinked = append(claims, more...), max(report.Unlinked, table.others)
	}
	var err error
	if len(claims) > 0 {
		if attributes[regionAttribute], err = settleRegions(labels, claims); err != nil {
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
