package gexf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/tnkit/tnkit/internal/formats/xmlwalk"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/datetext"
)

// moment is a time as it was written, with a number by which times compare. An
// open end of a spell has no text and an infinite number.
type moment struct {
	text  string
	order float64
}

// parseMoment reads a number or a date. The open moment stands for none.
func parseMoment(text string, open moment) (moment, error) {
	text = strings.Trim(text, " \t\r\n\"'")
	if text == "" {
		return open, nil
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(number) {
		if math.IsInf(number, 0) {
			return open, nil
		}
		return moment{text, number}, nil
	}
	date, _, err := datetext.Parse([]byte(text), datetext.AnyOrder)
	if err != nil {
		return moment{}, fmt.Errorf("the time %.40q %w", text, err)
	}
	return moment{text, float64(date.Wall-int64(date.Offset)) + float64(date.Nano)/1e9}, nil
}

func earlier(a, b moment) moment {
	if b.order < a.order {
		return b
	}
	return a
}

func later(a, b moment) moment {
	if b.order > a.order {
		return b
	}
	return a
}

// spell is a time during which something exists, or has a value.
type spell struct {
	start, end moment
	value      string
}

// always returns the spell that is open at both ends.
func always() spell {
	return spell{start: moment{order: math.Inf(-1)}, end: moment{order: math.Inf(1)}}
}

func (s spell) instant() bool { return s.start.order == s.end.order }

// appendSpells adds the spells that an element's attributes give: a start and an
// end, a timestamp, or lists such as "<[1, 3]>" and "<[1, 2]; [4, 5]>".
func appendSpells(spells []spell, e xmlwalk.Element, value string) ([]spell, error) {
	var pairs [][2]string
	start, end := cmp.Or(e.Get("start"), e.Get("startopen")), cmp.Or(e.Get("end"), e.Get("endopen"))
	if start != "" || end != "" {
		pairs = append(pairs, [2]string{start, end})
	}
	punctuation := func(r rune) bool { return strings.ContainsRune("<>[]();,", r) }
	items := func(list string) []string {
		return slices.DeleteFunc(strings.FieldsFunc(list, punctuation), func(item string) bool {
			return strings.TrimSpace(item) == "" || item == "empty"
		})
	}
	if len(e.Get("timestamps"))+len(e.Get("intervals")) > maxList {
		return nil, fmt.Errorf("%w: a list of times may have %d MB", limit.ErrTooLarge, maxList>>20)
	}
	for _, stamp := range append(items(e.Get("timestamp")), items(e.Get("timestamps"))...) {
		pairs = append(pairs, [2]string{stamp, stamp})
	}
	for pair := range slices.Chunk(items(e.Get("intervals")), 2) {
		if len(pair) < 2 {
			return nil, errors.New("one of its intervals has no end")
		}
		pairs = append(pairs, [2]string(pair))
	}
	for _, pair := range pairs {
		start, startErr := parseMoment(pair[0], always().start)
		end, endErr := parseMoment(pair[1], always().end)
		if err := cmp.Or(startErr, endErr); err != nil {
			return nil, err
		}
		if end.order < start.order {
			return nil, fmt.Errorf("it ends at %s, before it starts at %s", end.text, start.text)
		}
		spells = append(spells, spell{start, end, value})
	}
	return spells, nil
}

// maxList bounds the text of one list of times.
const maxList = 16 << 20

// weigh cuts the spells of an edge where its weight changes, and yields the
// pieces with their weights. The usual weight holds where no other does.
func weigh(spells, weights []spell, usual string, yield func(spell) error) error {
	slices.SortStableFunc(weights, func(a, b spell) int {
		return cmp.Or(cmp.Compare(a.start.order, b.start.order), cmp.Compare(a.end.order, b.end.order))
	})
	for i := 1; i < len(weights); i++ {
		// A weight that has only a start holds until the next one.
		if weights[i-1].end.text == "" && weights[i-1].start.order < weights[i].start.order {
			weights[i-1].end = weights[i].start
		}
		if weights[i].start.order < weights[i-1].end.order {
			return fmt.Errorf("it has two weights at the time %s", weights[i].start.text)
		}
	}
	// Weights at instants are samples, and say nothing of the times between them.
	sampled := slices.ContainsFunc(weights, spell.instant)
	for _, s := range spells {
		if err := weighSpell(s, weights, usual, sampled, yield); err != nil {
			return err
		}
	}
	return nil
}

// weighSpell is [weigh] for one spell, and weights that are in order and do not overlap.
func weighSpell(s spell, weights []spell, usual string, sampled bool, yield func(spell) error) error {
	// The first weight that matters is the last to start by the spell's start.
	first := sort.Search(len(weights), func(i int) bool { return weights[i].start.order > s.start.order }) - 1
	if s.instant() {
		s.value = usual
		if first >= 0 && weights[first].end.order >= s.start.order {
			s.value = weights[first].value
		}
		return yield(s)
	}
	reached, found := s.start, false
	for _, w := range weights[max(first, 0):] {
		if w.start.order > s.end.order {
			break
		}
		piece := spell{later(s.start, w.start), earlier(s.end, w.end), w.value}
		if piece.end.order < piece.start.order || piece.instant() && !w.instant() {
			continue
		}
		if reached.order < piece.start.order && !sampled {
			if err := yield(spell{reached, piece.start, usual}); err != nil {
				return err
			}
		}
		if err := yield(piece); err != nil {
			return err
		}
		reached, found = piece.end, true
	}
	if reached.order < s.end.order && (!sampled || !found) {
		return yield(spell{reached, s.end, usual})
	}
	return nil
}
