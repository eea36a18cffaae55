package netio

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// assignByName gives each role its column of the header. It refuses a header that
// can be read in two ways. Filtered says that the user has chosen among the rows.
func (l *layout) assignByName(f finder, filtered bool) error {
	h := l.headings()
	var ranks [roles]rank
	for _, r := range []role{source, target, when, weight, until, duration, sourceRegion, targetRegion} {
		columns, k := f.candidates(h, r)
		switch {
		case r == when && f.given[when] == "":
			if columns, k = f.timeCandidates(h); columns == nil && l.daily && f.noTimes(h) {
				columns, l.timeless = []int{l.at[source]}, true
			}
		case r == until && f.given[until] == "" && (f.given[when] != "" || f.given[duration] != ""):
			columns = nil // a dialect's column of ends yields to the user's choice
		}
		if err := l.takeOne(h, r, columns, f.given[r]); err != nil {
			return err
		}
		ranks[r] = k
	}
	for r := source; r <= target; r++ {
		if other := l.fitterPartner(h, r, ranks); other >= 0 && f.given[1-r] == "" {
			return rivalColumns(h[l.at[1-r]], h[other], 1-r)
		}
	}
	l.at[linkType] = l.firstUnused(h, heading.holdsDirections)
	if l.timeless {
		return nil
	}
	l.joinParts(h, f.given[when] != "")
	l.joinClocks(h)
	if f.given[when] == "" && !l.lasting() {
		l.joinHours(h)
	}
	if f.given[when] != "" {
		return nil
	}
	if i := l.firstUnused(h, heading.holdsChanges); i >= 0 && !filtered {
		return fmt.Errorf("the column %q says that links are added and removed; keep one kind of row with %s, "+
			"set %s to %q to count every row, or give each link a row with its start and its end",
			h[i].text, option("Where"), option("Time"), h[l.at[when]].text)
	}
	return l.checkOtherTimes(h)
}

// noTimes reports whether no column could say when its row's link begins or ends.
func (f finder) noTimes(h headingSet) bool {
	return f.given[until] == "" && f.given[duration] == "" && !slices.ContainsFunc(h, func(c heading) bool {
		return c.namesEnd() || c.namesDuration() || c.holdsWrittenDates() || c.holdsClocks() || c.holdsChanges()
	})
}

// fitterPartner returns an unused column that goes better with the end r of a link
// than the one taken for the other end, or −1. Beside from_id and to_id, a column
// "source" may say where the data came from.
func (l *layout) fitterPartner(h headingSet, r role, ranks [roles]rank) int {
	own, taken := h[l.at[r]], h[l.at[1-r]]
	if ranks[r] == plainName || own.pairsWith(taken, r) {
		return -1
	}
	for i, c := range h {
		k := h.rank(i, 1-r)
		if !l.uses(i) && k != unsuited && (own.pairsWith(c, r) || k == ranks[r] && k < pairOfIDs) {
			return i
		}
	}
	return -1
}

// takeOne gives a role the one column that suits it.
func (l *layout) takeOne(h headingSet, r role, columns []int, given string) error {
	const mostShown = 40
	named := given != "" && given != "-"
	switch {
	case len(columns) == 1:
		l.at[r] = columns[0]
	case len(columns) > 1:
		return rivalColumns(h[columns[0]], h[columns[1]], r)
	case named && checkText(l.header.text) != nil:
		return fmt.Errorf("the header %s %w", quote(l.header.text), checkText(l.header.text))
	case named:
		return fmt.Errorf("the header has no column %q for the %s; its headings are %s",
			given, roleNames[r], quoteAll(l.header.fields, mostShown))
	case r == when && slices.ContainsFunc(h, func(c heading) bool { return strings.HasPrefix(c.first(), "<[") }):
		return errors.New("the times are sets such as <[1, 3]>, which are not read from a table; " +
			"in Gephi, export the graph as GEXF")
	case r <= when:
		return fmt.Errorf("no heading is a usual one for the %s; name one with %s; the headings are %s",
			roleNames[r], option(roleOptions[r]), quoteAll(l.header.fields, mostShown))
	}
	return nil
}

func rivalColumns(a, b heading, r role) error {
	remedy := option(roleOptions[r])
	if r > when {
		remedy += `, or set it to "-" for neither`
	}
	return fmt.Errorf("the columns %q and %q could both be the %s; name one with %s",
		a.text, b.text, roleNames[r], remedy)
}

// firstUnused returns the first column without a role that passes a test, or −1.
func (l *layout) firstUnused(h headingSet, test func(heading) bool) int {
	for i, c := range h {
		if !l.uses(i) && test(c) {
			return i
		}
	}
	return -1
}

// directions says, for each value in a column of the given heading, whether a
// link is undirected. Gephi writes such words under the heading Type.
func directions(heading string) map[string]bool {
	const bothWays vocabulary = "undirected nondirected non-directed bidirectional symmetric"
	undirected := map[string]bool{}
	note := func(values vocabulary, is bool) {
		for value := range strings.FieldsSeq(string(values)) {
			undirected[value] = is
		}
	}
	note(bothWays+" mutual", true)
	note("directed", false)
	switch name := strings.TrimPrefix(fold(heading), "is"); {
	case name == "direction":
		note("both", true)
	case name == "directed" || bothWays.has(name):
		note("true t yes y 1 1.0", name != "directed")
		note("false f no n 0 0.0", name == "directed")
	}
	return undirected
}

func (c heading) holdsDirections() bool {
	known := directions(c.text)
	return all(c.values, func(value string) bool {
		_, ok := known[strings.ToLower(value)]
		return ok
	})
}

// holdsChanges reports whether a column says of some rows that their link ends.
func (c heading) holdsChanges() bool {
	const added, removed vocabulary = "add added insert connect", "remove removed delete deleted disconnect"
	return all(c.values, func(value string) bool { return (added + " " + removed).has(fold(value)) }) &&
		slices.ContainsFunc(c.values, func(value string) bool { return removed.has(fold(value)) })
}

// unusedNumbers names the columns without a role that could be weights, those
// with a word for a quantity first.
func (l *layout) unusedNumbers() []string {
	const (
		labels     = idWords + " idx index reference ref row lat latitude lon lng longitude zip postcode unnamed"
		quantities = vocabulary("qty quantity n num number count amount total weight")
	)
	var likely, other []string
	for i, c := range l.headings() {
		informative := slices.ContainsFunc(c.values, func(value string) bool { return strings.Trim(value, "0.") != "" })
		switch {
		case l.uses(i) || !informative || !all(c.values, isNumber) || c.text == "" && l.named || c.namesTime():
		case quantities.hasAny(c.words[:min(1, len(c.words))]):
			likely = append(likely, l.describe(i))
		case !labels.hasAny(c.words):
			other = append(other, l.describe(i))
		}
	}
	return append(likely, other...)
}
