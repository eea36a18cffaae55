package null

import (
	"math/rand/v2"

	"github.com/tnkit/tnkit/tnkit/events"
)

// ShuffleTimes returns a log in which the rows' starts are permuted at random. It
// conserves the number of events on each link, their lengths, and the number at
// each time, and destroys bursts and the order of neighbouring links.
//
// Rows that repeat one event, such as a row for each animal of a shipment, become
// one row with their summed weight. Shuffled apart, they would make new events.
func ShuffleTimes(log *events.Log, r *rand.Rand) (*events.Log, error) {
	var rows events.Rows
	for i := range log.Len() {
		e := log.At(i)
		if log.Repeats(i) {
			rows.Weight[len(rows.Weight)-1] += e.Weight
			continue
		}
		rows.From, rows.To = append(rows.From, e.From), append(rows.To, e.To)
		rows.Weight = append(rows.Weight, e.Weight)
		rows.Start, rows.End = append(rows.Start, e.Start), append(rows.End, e.End-e.Start)
	}
	r.Shuffle(len(rows.Start), func(i, j int) { rows.Start[i], rows.Start[j] = rows.Start[j], rows.Start[i] })
	for i, start := range rows.Start {
		rows.End[i] += start
	}
	return events.New(log.Spec(), rows)
}
