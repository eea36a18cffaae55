package netio

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// dialect is the way in which one collection or program writes its edge lists.
type dialect struct {
	name string
	// named says that the user can choose the dialect as a Layout.
	named bool
	// shows tells the dialect by the top of a file. It is nil if nothing there does.
	shows func(top []line) bool
	// apply notes what the dialect implies.
	apply func(c *conventions, top []line)
}

// conventions is what the dialects of a file imply.
type conventions struct {
	// positions gives the columns' roles, as Options.Columns does.
	positions string
	// usual gives headings that have a role here and not elsewhere.
	usual      map[string]role
	undirected bool
	// bipartite says that sources and targets are numbered apart.
	bipartite bool
	// changes says that the weight is 1 where a link is added and −1 where it is removed.
	changes bool
	// declared is the number of rows that the file says it has, or 0.
	declared int
}

// dialects lists every dialect. Those that a file shows apply in this order, and
// then the one that the user has named.
var dialects = []dialect{
	{name: "sociopatterns", named: true, apply: func(c *conventions, _ []line) {
		c.positions, c.undirected = "time,source,target", true
	}},
	{name: "snap", named: true, apply: func(c *conventions, top []line) {
		c.positions = "source,target,time"
		if len(top[len(top)-1].fields) == 4 {
			c.positions = "source,target,weight,time"
		}
	}},
	{name: "konect", named: true, shows: func(top []line) bool { return konectKind(top) != nil }, apply: applyKONECT},
	{name: "SNAP's comment on direction", shows: hasComment("undirected graph"), apply: func(c *conventions, _ []line) {
		c.undirected = true
	}},
	{name: "JODIE", shows: hasHeadings("userid", "itemid", "statelabel"), apply: func(c *conventions, _ []line) {
		c.usual["userid"], c.usual["itemid"], c.bipartite = source, target, true
	}},
	{name: "TGN, with u and i for user and item", shows: hasUserAndItem, apply: func(c *conventions, _ []line) {
		c.usual["u"], c.usual["i"] = source, target
	}},
	{name: "statnet's networkDynamic", shows: hasHeadings("onset", "terminus"), apply: func(c *conventions, _ []line) {
		c.usual["onset"], c.usual["terminus"] = when, until
	}},
}

// conventionsOf applies the dialects that a file shows, and the one named as its layout.
func conventionsOf(top []line, layout string) (conventions, error) {
	c := conventions{usual: map[string]role{}}
	for _, d := range dialects {
		if d.shows != nil && d.shows(top) {
			d.apply(&c, top)
		}
	}
	if layout == "" {
		return c, nil
	}
	i := slices.IndexFunc(dialects, func(d dialect) bool { return d.named && d.name == fold(layout) })
	if i < 0 {
		return c, fmt.Errorf("%s must be %s, not %q", option("Layout"), layoutNames(), layout)
	}
	dialects[i].apply(&c, top)
	return c, nil
}

func layoutNames() string {
	var list []string
	for _, d := range dialects {
		if d.named {
			list = append(list, d.name)
		}
	}
	return strings.Join(list[:len(list)-1], ", ") + " or " + list[len(list)-1]
}

// konectWords returns the words of a line that begins with %, or nil.
func konectWords(top []line, i int) []string {
	if i >= len(top) || !strings.HasPrefix(top[i].text, "%") {
		return nil
	}
	return strings.Fields(strings.TrimRight(top[i].text[1:], ",;"))
}

// konectKind returns the two words of a first line such as "% asym positive", or nil.
func konectKind(top []line) []string {
	if kind := konectWords(top, 0); len(kind) == 2 && vocabulary("sym asym bip").has(kind[0]) {
		return kind
	}
	return nil
}

func applyKONECT(c *conventions, top []line) {
	c.positions = "source,target,weight,time"
	if kind := konectKind(top); kind != nil {
		c.undirected, c.bipartite, c.changes = kind[0] != "asym", kind[0] == "bip", kind[1] == "dynamic"
		// A network without weights can have a sign only for a link's addition or removal.
		signed := func(l line) bool { return !l.marked && (l.field(2) == "+1" || l.field(2) == "-1") }
		c.changes = c.changes || kind[1] == "unweighted" && slices.ContainsFunc(top, signed)
	}
	if counts := konectWords(top, 1); all(counts, isNumber) && len(counts) <= 3 {
		c.declared, _ = strconv.Atoi(counts[0]) // any other number declares nothing
	}
}

func hasComment(start string) func([]line) bool {
	return func(top []line) bool {
		return slices.ContainsFunc(top, func(l line) bool {
			return l.marked && strings.HasPrefix(fold(l.text), fold(start))
		})
	}
}

func hasHeadings(headings ...string) func([]line) bool {
	return func(top []line) bool {
		return slices.ContainsFunc(top, func(l line) bool {
			return !slices.ContainsFunc(l.fields, isNumber) && all(headings, func(heading string) bool {
				return slices.ContainsFunc(l.fields, func(field string) bool { return fold(field) == heading })
			})
		})
	}
}

func hasUserAndItem(top []line) bool {
	return hasHeadings("u", "i")(top) && !hasHeadings("u", "v")(top) && !hasHeadings("i", "j")(top)
}
