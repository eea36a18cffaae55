package netio

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// role is what a column means.
type role int

const (
	source role = iota
	target
	when
	weight
	clock
	sourceRegion
	targetRegion
	roles
)

var (
	roleNames   = [roles]string{"source", "target", "time", "weight", "clock", "source-region", "target-region"}
	roleOptions = [roles]string{"Source", "Target", "Time", "Weight", "Columns", "SourceRegion", "TargetRegion"}
)

// usualNames gives, for each role, the rank of every folded name that it goes
// by. Of two columns, the one of lower rank is taken.
func usualNames() (usual [roles]map[string]int) {
	add := func(r role, rank int, stems, endings string) {
		if usual[r] == nil {
			usual[r] = map[string]int{}
		}
		for stem := range strings.FieldsSeq(stems) {
			for ending := range strings.SplitSeq(endings, " ") {
				usual[r][ending+stem], usual[r][stem+ending] = rank, rank
			}
		}
	}
	const (
		from    = "source src from origin sender departure dep"
		to      = "target dst dest destination to receiver recipient arrival tgt trg"
		nodes   = "id node nodeid farm farmid holding premises herd cph user name"
		regions = "region corop province county"
	)
	add(source, 1, from, nodes)
	add(target, 1, to, nodes)
	add(source, 0, from, "")
	add(target, 0, to, "")
	add(source, 2, "node1 nodea id1 user1 person1 ego u i tail", "")
	add(target, 2, "node2 nodeb id2 user2 person2 alter v j", "")
	add(target, 3, "head", "")
	add(when, 0, "time timestamp datetime date datum unixtime epoch", " utc unix s sec seconds ms us ns")
	add(when, 1, "t ts day when onset", "")
	add(when, 2, "movement move shipment transport departure event contact sent created start", "date time at")
	add(when, 3, "step timestep snapshot frame second minute hour week month year", "")
	add(weight, 0, "weight weights w", "")
	add(weight, 1, "count n qty quantity amount value volume strength rating animals numanimals nanimals headcount", "")
	add(sourceRegion, 0, from, regions)
	add(targetRegion, 0, to, regions)
	return usual
}

// namer finds the columns of a header by their given or usual names.
type namer struct {
	given [roles]string
	usual [roles]map[string]int
}

func newNamer(o Options) namer {
	return namer{[roles]string{o.Source, o.Target, o.Time, o.Weight, "", o.SourceRegion, o.TargetRegion}, usualNames()}
}

// candidates returns the columns whose names suit a role best.
func (n namer) candidates(header []string, r role) (columns []int) {
	if n.given[r] == "-" {
		return nil
	}
	if exact := slices.Index(header, n.given[r]); n.given[r] != "" && exact >= 0 {
		return []int{exact}
	}
	best := 0
	for i, name := range header {
		bare, _, _ := strings.Cut(name, "(") // weight (kg)
		bare, _, _ = strings.Cut(bare, "[")
		rank, ok := n.usual[r][fold(bare)]
		if n.given[r] != "" {
			rank, ok = 0, fold(name) != "" && fold(name) == fold(n.given[r])
		} else if n.isGiven(name) {
			continue
		}
		if ok && (columns == nil || rank < best) {
			columns, best = []int{i}, rank
		} else if ok && rank == best {
			columns = append(columns, i)
		}
	}
	return columns
}

func (n namer) isGiven(name string) bool {
	return fold(name) != "" && slices.ContainsFunc(n.given[:], func(given string) bool { return fold(given) == fold(name) })
}

// score counts how many of source, target and time a row names.
func (n namer) score(fields []string) (score int) {
	for r := source; r <= when; r++ {
		if n.candidates(fields, r) != nil {
			score++
		}
	}
	return score
}

// assign gives each role its column of the header. The first row of data tells
// a time of day from a time.
func (n namer) assign(header, first line) (at [roles]int, err error) {
	var found [roles][]int
	for r := range roles {
		found[r] = n.candidates(header.fields, r)
	}
	if len(found[target]) == 0 && n.given[target] == "" && len(found[source]) == 2 && fold(header.fields[found[source][0]]) == "u" {
		found[source], found[target] = found[source][:1], found[source][1:] // u and i, for user and item
	}
	if len(found[source]) == 2 && len(found[target]) == 1 && n.given[source] == "" {
		pair := map[string]string{"v": "u", "j": "i"}[fold(header.fields[found[target][0]])]
		if i := slices.IndexFunc(header.fields, func(name string) bool { return fold(name) == pair }); pair != "" && i >= 0 {
			found[source] = []int{i}
		}
	}
	for i, name := range header.fields {
		if rank, ok := n.usual[when][fold(name)]; ok && rank != 2 && n.given[when] != name && isClock(first.field(i)) {
			others := slices.Clone(header.fields)
			others[i] = ""
			if dates := n.candidates(others, when); dates != nil {
				found[when], found[clock] = dates, []int{i}
			}
		}
	}
	if n.given[when] == "" && len(found[when]) == 1 {
		if err := checkTimeColumn(header, first, &found); err != nil {
			return at, err
		}
	}
	for r, columns := range found {
		at[r] = -1
		switch {
		case len(columns) == 1:
			at[r] = columns[0]
		case len(columns) > 1:
			remedy := option(roleOptions[r])
			if role(r) > when {
				remedy += `, or set it to "-" for neither`
			}
			return at, fmt.Errorf("the columns %q and %q could both be the %s; name one with %s",
				header.fields[columns[0]], header.fields[columns[1]], roleNames[r], remedy)
		case n.given[r] != "" && n.given[r] != "-" && !utf8.ValidString(header.text):
			return at, fmt.Errorf("the header %s %w", quote(header.text), checkText([]byte(header.text)))
		case n.given[r] != "" && n.given[r] != "-":
			return at, fmt.Errorf("the header has no column %q for the %s; line %d is %s",
				n.given[r], roleNames[r], header.number, quote(header.text))
		case role(r) <= when:
			return at, fmt.Errorf("no column of the header has a usual name for the %s; name one with %s; line %d is %s",
				roleNames[r], option(roleOptions[r]), header.number, quote(header.text))
		}
	}
	return at, nil
}

// checkTimeColumn refuses a column of small numbers that has a usual name for the
// time but may be a duration beside a date, or just one part of a date.
func checkTimeColumn(header, first line, found *[roles][]int) error {
	name, value := header.fields[found[when][0]], first.field(found[when][0])
	if !isNumber(value) || isDated(value) {
		return nil
	}
	for i, other := range header.fields {
		if fold(name) == "day" && slices.Contains([]string{"year", "month", "week", "hour"}, fold(other)) ||
			fold(name) == "time" && fold(other) == "day" {
			return fmt.Errorf("the time seems to be split over the columns %q and %q; join them in one, or name the one to use with %s",
				name, other, option("Time"))
		}
		if isDate(first.field(i)) && !isNumber(first.field(i)) && !slices.Contains(slices.Concat(found[:]...), i) {
			return fmt.Errorf("the columns %q and %q could both be the time; name one with %s", name, other, option("Time"))
		}
	}
	return nil
}
