package main

import (
	"context"
	"encoding/binary"
	"io"
	"path/filepath"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/tnkit/states"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func init() {
	rows = append(rows, row{
		name: "states", work: "States and changes, 200 nodes × 20,000 snapshots of 100 links",
		peer: "the same method in SciPy and scikit-learn", target: 2, python: "states.planted",
		input: func(dir string) error {
			return atomicfile.Write(filepath.Join(dir, "contacts.int32"), func(w io.Writer) error {
				return binary.Write(w, binary.LittleEndian, plantedContacts())
			})
		},
		ours: func(string) (func() (answer, error), error) {
			var b temporal.Builder
			for _, c := range plantedContacts() {
				b.Add(int(c[0]), int(c[1]), int(c[2]), 1)
			}
			net, err := b.Build(temporal.Spec{Labels: temporal.Numbered(plantedNodes), Snapshots: plantedSnapshots})
			return func() (answer, error) { return statesAnswer(net) }, err
		},
	})
}

const plantedNodes, plantedSnapshots = 200, 20_000

// plantedContacts returns the snapshot, source and target of each contact. Four states
// follow each other in runs of 200 to 1,000 snapshots. Each divides the nodes into ten
// groups, within which nine contacts in ten stay.
func plantedContacts() (contacts [][3]int32) {
	const kinds, groupSize, perSnapshot = 4, 20, 100
	random := rng.New(1, 0)
	var orders [kinds][]int
	for state := range orders {
		orders[state] = random.Perm(plantedNodes)
	}
	state, end := 0, 0
	for t := range plantedSnapshots {
		if t == end && t+200 < plantedSnapshots {
			state, end = (state+1+random.IntN(kinds-1))%kinds, t+200+random.IntN(800)
		}
		for range perSnapshot {
			from, to := random.IntN(plantedNodes), random.IntN(plantedNodes)
			if random.IntN(10) > 0 {
				to = from - from%groupSize + to%groupSize
			}
			contacts = append(contacts, [3]int32{int32(t), int32(orders[state][from]), int32(orders[state][to])})
		}
	}
	return contacts
}

// statesAnswer leaves the search for rhythms to its own row.
func statesAnswer(net *temporal.Network) (answer, error) {
	r, err := states.Fit(context.Background(), net, states.Options{NoRhythm: true})
	if err != nil {
		return nil, err
	}
	result := answer{}
	for _, state := range r.Labels {
		result["states"] = append(result["states"], float64(state))
	}
	for _, change := range r.Changes {
		result["changes"] = append(result["changes"], float64(change.Snapshot))
	}
	return result, nil
}
