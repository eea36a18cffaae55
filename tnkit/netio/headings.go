package netio

import (
	"slices"
	"strings"
	"sync"
)

// role is what a column means.
type role int

// The roles. Those from untilClock on are found unaided, and cannot be given.
const (
	source role = iota
	target
	when
	weight
	clock // the time of day that goes with the date in when
	until
	duration
	sourceRegion
	targetRegion
	untilClock
	linkType // directed or undirected
	// With any of these parts of a date, the column of when holds the year.
	quarter
	month
	week
	dayOfMonth
	hour
	minute
	roles
)

var (
	roleNames = [roles]string{"source", "target", "time", "weight", "clock", "until", "duration",
		"source-region", "target-region", "until-clock", "direction",
		"quarter", "month", "week", "day", "hour", "minute"}
	roleOptions = [roles]string{"Source", "Target", "Time", "Weight", "Columns", "Until", "Duration",
		"SourceRegion", "TargetRegion"}
)

// givenNames returns the headings that the user has chosen, by role.
func givenNames(o Options) [roles]string {
	return [roles]string{o.Source, o.Target, o.Time, o.Weight, "", o.Until, o.Duration, o.SourceRegion, o.TargetRegion}
}

// The words by which headings are known.
const (
	fromStems vocabulary = "source src from origin sender departure dep"
	toStems   vocabulary = "target dst dest destination to receiver recipient arrival tgt trg"
	fromWords            = fromStems + " start orig sending caller seller exporter supplier payer giver initiator " +
		"lender pickup pu"
	toWords = toStems + " end stop arr receiving callee buyer importer customer payee " +
		"borrower dropoff do return"
	nodeStems vocabulary = "id node nodeid farm farmid holding premises herd cph user"
	idWords              = nodeStems + " ids address code number no nr key account " +
		"person ind individual animal tag vertex"
	// regionStems are the names of regions.
	regionStems vocabulary = "region corop province county"
	// aboutWords mark a heading that describes a node or a link and names neither.
	aboutWords = regionStems + " lat latitude lon lng long longitude easting northing type class group label age sex " +
		"gender status port bytes weight count value amount size"
	partWords vocabulary = "year quarter month week day hour minute second"
	timeWords            = partWords + " time timestamp datetime date datum unixtime epoch ts " +
		"yearmonth yearweek elapsed"
	startWords vocabulary = "start started begin from onset since first"
	endWords   vocabulary = "end ended stop stopped until till to terminus finish finished"
	// tripWords name the two moments of a trip, and also its two places.
	tripWords vocabulary = "departure arrival pickup dropoff return"
)

// rank says how well a heading suits a role. Of two columns, that of lower rank is taken.
type rank int

const (
	plainName     rank = iota // source, time, weight
	usualName                 // from_id, t, count
	qualifiedName             // from_name, departure_date
	shortName                 // u, node1, step
	pairOfIDs                 // from_address with to_address, or user_a with user_b; block_timestamp
	otherPair                 // SOURCE_SUBREDDIT with TARGET_SUBREDDIT
	loneWord                  // from_address without its partner, or seller
	rareName                  // head, which is also a count of cattle
	unsuited
)

// usualNames gives, for each role, the rank of every folded name that it goes by.
var usualNames = sync.OnceValue(func() (usual [roles]map[string]rank) {
	// add enters each stem with each ending, on either side of it.
	add := func(r role, k rank, stems, endings vocabulary) {
		if usual[r] == nil {
			usual[r] = map[string]rank{}
		}
		for stem := range strings.FieldsSeq(string(stems)) {
			for ending := range strings.SplitSeq(string(endings), " ") {
				usual[r][ending+stem], usual[r][stem+ending] = k, k
			}
		}
	}
	for r, stems := range [...]vocabulary{source: fromStems, target: toStems} {
		add(role(r), plainName, stems, "")
		add(role(r), usualName, stems, nodeStems)
		add(role(r), qualifiedName, stems, "name")
		add(sourceRegion+role(r), plainName, stems, regionStems)
	}
	add(source, shortName, "node1 nodea id1 user1 person1 ego actor u i tail", "")
	add(target, shortName, "node2 nodeb id2 user2 person2 alter v j", "")
	add(target, rareName, "head", "")
	add(when, plainName, "time timestamp datetime date datum unixtime epoch", " utc unix s sec seconds ms us ns")
	add(when, usualName, "t ts day when onset", "")
	add(when, qualifiedName, "movement move shipment transport departure event contact sent created start",
		"date time at")
	add(when, shortName, "step timestep snapshot frame second minute hour week month year", "")
	add(when, loneWord, "period quarter start begin yyyymm yyyyww yyyymmdd", "")
	add(weight, plainName, "weight weights w", "")
	add(weight, usualName, "count n qty quantity amount value volume strength rating", "")
	add(weight, usualName, "animals numanimals nanimals headcount", "")
	return usual
})

// heading is a column's name with a sample of its values.
type heading struct {
	text string
	// bare and words leave out a remark in brackets, as in "weight (kg)".
	bare   string
	words  []string
	values []string // those that are not missing
}

// headingSet is the headings of a table.
type headingSet []heading

func newHeadings(fields []string, rows []line) headingSet {
	h := make(headingSet, len(fields))
	for i, text := range fields {
		name, _, _ := strings.Cut(strings.ReplaceAll(text, "[", "("), "(")
		h[i] = heading{text: text, bare: fold(name), words: unglue(words(name))}
		for _, row := range rows {
			if value := row.field(i); !isMissing(value) && value != text && !totalWords.has(fold(value)) {
				h[i].values = append(h[i].values, value)
			}
		}
	}
	return h
}

// unglue parts the words that are written as one in "endyear", "tstart" or "fromaddress".
func unglue(list []string) (parted []string) {
	const (
		bounds vocabulary = "start begin first end stop last from to"
		times             = timeWords + " t seen"
		sides  vocabulary = "from to source target src dst"
		nodes             = idWords + " ip station"
		whole  vocabulary = "weekend today"
	)
	for _, word := range list {
		for i := 1; i < len(word) && len(word) <= len("timestampstart") && !whole.has(word); i++ {
			a, b := word[:i], word[i:]
			if bounds.has(a) && times.has(b) || times.has(a) && bounds.has(b) || sides.has(a) && nodes.has(b) {
				parted, word = append(parted, a), b
				break
			}
		}
		parted = append(parted, word)
	}
	return parted
}

// named returns the columns that have a name which the user gave.
func (h headingSet) named(name string) (columns []int) {
	if exact := slices.IndexFunc(h, func(c heading) bool { return c.text == name }); exact >= 0 {
		return []int{exact}
	}
	for i, c := range h {
		if fold(name) != "" && fold(c.text) == fold(name) {
			columns = append(columns, i)
		}
	}
	return columns
}

const (
	// longestHeading is the most words that a heading is matched by. More make a title.
	longestHeading = 5
	// In a header wider than widestHeader, which is that of a matrix, only whole names count.
	widestHeader = 500
)

// rank says how well column i suits a role, by its whole name or else by its words.
func (h headingSet) rank(i int, r role) rank {
	c := h[i]
	if r <= target && (startWords + " " + tripWords + " " + endWords).hasAny(c.words) && c.holdsWrittenDates() {
		return unsuited // "from" and "to" may be dates
	}
	if k, ok := usualNames()[r][c.bare]; ok && (k != loneWord || c.values == nil || c.holdsTimes()) {
		return k
	}
	switch {
	case len(c.words) > longestHeading || len(h) > widestHeader || r > when:
		return unsuited
	case r == when && c.namesTime() && !c.namesEnd() && (c.values == nil || c.holdsTimes()):
		return pairOfIDs
	case r == when || timeWords.hasAny(c.words) || aboutWords.hasAny(c.words):
		return unsuited
	}
	rest, ok := c.side(r)
	switch {
	case !ok:
		return unsuited
	case h.partner(i, r) >= 0 && idWords.hasAny(rest):
		return pairOfIDs
	case h.partner(i, r) >= 0 && len(rest) > 0:
		return otherPair
	case sideWords[r].hasAny(c.words) && (idWords.hasAny(rest) || len(rest) == 0 && !c.namesEnd() && c.bare != "start"):
		return loneWord
	}
	return unsuited
}

var (
	sideWords = [...]vocabulary{source: fromWords, target: toWords}
	sideMarks = [...]vocabulary{source: "a 1 i o", target: "b 2 j d"}
)

// side reports whether a heading names one end of a link, and returns its other words.
func (c heading) side(r role) (rest []string, ok bool) {
	if sideWords[r].hasAny(c.words) {
		return sideWords[r].without(c.words), !sideWords[1-r].hasAny(c.words)
	}
	last := len(c.words) - 1
	return c.words[:max(0, last)], last > 0 && sideMarks[r].has(c.words[last])
}

// partner returns the column that names the other end of a link as column i names
// the end r, or −1.
func (h headingSet) partner(i int, r role) int {
	return slices.IndexFunc(h, func(c heading) bool { return h[i].pairsWith(c, r) })
}

func (c heading) pairsWith(partner heading, r role) bool {
	rest, sided := c.side(r)
	other, ok := partner.side(1 - r)
	return sided && ok && slices.Equal(rest, other)
}

// finder finds the columns of a header by their given or usual names.
type finder struct {
	given [roles]string
	// usual has the headings of the file's dialect.
	usual map[string]role
}

// candidates returns the columns whose names suit a role best, and their rank.
func (f finder) candidates(h headingSet, r role) (columns []int, best rank) {
	if f.given[r] == "-" {
		return nil, unsuited
	} else if f.given[r] != "" {
		return h.named(f.given[r]), plainName
	}
	best = unsuited
	for i, c := range h {
		k := h.rank(i, r)
		if own, ok := f.usual[c.bare]; ok && own == r {
			k = plainName
		} else if ok {
			continue
		}
		if k == unsuited || k > best || f.isGiven(c.text) {
			continue
		}
		if k < best {
			columns, best = nil, k
		}
		columns = append(columns, i)
	}
	return columns, best
}

func (f finder) isGiven(name string) bool {
	name = fold(name)
	return name != "" && slices.ContainsFunc(f.given[:], func(given string) bool { return fold(given) == name })
}

// wholeHeader is the score of a row that names the source, the target and the time.
const wholeHeader = 3

// score counts how many of source, target and time a row names.
func (f finder) score(fields []string) (score int) {
	h := newHeadings(fields, nil)
	for r := source; r <= when; r++ {
		if columns, _ := f.candidates(h, r); columns != nil {
			score++
		}
	}
	return score
}
