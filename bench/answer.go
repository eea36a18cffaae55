package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
)

// An answer holds a side's results by name.
type answer map[string]numbers

// numbers travel between processes as little-endian bytes, as JSON has no NaN.
type numbers []float64

func (n numbers) MarshalJSON() ([]byte, error) {
	raw, err := binary.Append(nil, binary.LittleEndian, []float64(n))
	if err != nil {
		return nil, err
	}
	return json.Marshal(raw)
}

func (n *numbers) UnmarshalJSON(text []byte) error {
	var raw []byte
	if err := json.Unmarshal(text, &raw); err != nil {
		return err
	}
	*n = make(numbers, len(raw)/8)
	_, err := binary.Decode(raw, binary.LittleEndian, []float64(*n))
	return err
}

// within returns an error unless both answers have the same results, up to a
// share of each result's largest value. NaN agrees with NaN alone.
func (ours answer) within(tolerance float64, theirs answer) error {
	names := slices.Sorted(maps.Keys(ours))
	if others := slices.Sorted(maps.Keys(theirs)); len(names) == 0 || !slices.Equal(names, others) {
		return fmt.Errorf("tnkit answered %v and the peer %v", names, others)
	}
	for _, name := range names {
		got, want := ours[name], theirs[name]
		if len(got) != len(want) {
			return fmt.Errorf("%s: tnkit has %d values and the peer %d", name, len(got), len(want))
		}
		scale := 0.0
		for _, w := range want {
			if math.Abs(w) > scale && !math.IsInf(w, 0) {
				scale = math.Abs(w)
			}
		}
		for i, w := range want {
			same := got[i] == w || math.Abs(got[i]-w) <= tolerance*scale || math.IsNaN(got[i]) && math.IsNaN(w)
			if !same {
				return fmt.Errorf("%s[%d]: tnkit has %.12g and the peer %.12g", name, i, got[i], w)
			}
		}
	}
	return nil
}
