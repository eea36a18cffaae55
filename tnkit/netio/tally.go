package netio

import "fmt"

// moment is a time with the place and the spelling that it has in the file.
type moment struct {
	instant
	at   place
	text string
}

func (m moment) String() string { return fmt.Sprintf("%s (%s)", m.text, m.at) }

// extent is the earliest and the latest of some times. Of equal ones, the first
// in the file counts.
type extent struct{ soonest, latest moment }

func (e extent) found() bool { return e.soonest.at.found() }

func (e *extent) add(other extent) {
	if !e.found() || !other.found() {
		if other.found() {
			*e = other
		}
		return
	}
	if m := other.soonest; m.Before(e.soonest.instant) || m.instant == e.soonest.instant && m.at.before(e.soonest.at) {
		e.soonest = m
	}
	if m := other.latest; e.latest.Before(m.instant) || m.instant == e.latest.instant && m.at.before(e.latest.at) {
		e.latest = m
	}
}

func (e extent) String() string {
	return fmt.Sprintf("the times run from %s to %s", e.soonest, e.latest)
}

// tally is what has been seen of some rows, apart from their links.
type tally struct {
	// rows counts all rows of data, of which some are left out.
	rows, incomplete, filtered, zeros int
	// These lines are no rows of data.
	blank, headers, totals int
	// These rows have an empty cell.
	unweighted, endless int

	starts, ends extent
	// These are the first rows of their kinds.
	firstIncomplete, directed, undirected place
}

func (t *tally) add(other *tally) {
	t.rows += other.rows
	t.incomplete += other.incomplete
	t.filtered += other.filtered
	t.zeros += other.zeros
	t.blank += other.blank
	t.headers += other.headers
	t.totals += other.totals
	t.unweighted += other.unweighted
	t.endless += other.endless
	t.starts.add(other.starts)
	t.ends.add(other.ends)
	t.firstIncomplete.note(other.firstIncomplete)
	t.directed.note(other.directed)
	t.undirected.note(other.undirected)
}

// times returns the extent of all starts and ends.
func (t *tally) times() extent {
	all := t.starts
	all.add(t.ends)
	return all
}

// lastHeld returns the last instant that any row holds. A link's end is excluded.
func (t *tally) lastHeld() instant {
	all := t.times()
	if all.soonest.instant == all.latest.instant || t.starts.found() && all.latest.instant == t.starts.latest.instant {
		return all.latest.instant
	}
	return all.latest.Previous()
}
