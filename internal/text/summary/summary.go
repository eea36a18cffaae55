// Package summary lets a value say what its card holds without importing package
// display, and lets display show that card without knowing the value's type.
//
// The package that defines a type registers it, so whenever a program has such a
// value, it has the card too.
package summary

import (
	"fmt"
	"time"
)

// Card is what a value says about itself.
type Card struct {
	Title string
	// Facts describe the value, and Origin says where it came from.
	Facts, Origin []Fact
	Doubts        []string
	// Chart makes the chart below the facts.
	Chart func() Chart
}

// Fact is a line of a card. Its Format has a %s for each of the Values.
type Fact struct {
	Name, Format string
	Values       []any
}

// Text returns the fact's value, with each of its Values written by write.
func (f Fact) Text(write func(any) string) string {
	written := make([]any, len(f.Values))
	for i, value := range f.Values {
		written[i] = write(value)
	}
	return fmt.Sprintf(f.Format, written...)
}

// Chart has counts over time. The times are Dates, or else the numbers in Times.
type Chart struct {
	Title, TimeLabel, CountLabel string
	Times                        []float64
	Dates                        []time.Time
	Names                        []string
	Counts                       [][]float64 // a series for each name
}

var describers []func(item any) (Card, bool)

// Register makes describe give the card of every T. Only an init function may call it.
func Register[T any](describe func(T) Card) {
	describers = append(describers, func(item any) (Card, bool) {
		value, ok := item.(T)
		if !ok {
			return Card{}, false
		}
		return describe(value), true
	})
}

// Of returns the card of an item, if its type is registered.
func Of(item any) (Card, bool) {
	for _, describe := range describers {
		if card, ok := describe(item); ok {
			return card, true
		}
	}
	return Card{}, false
}
