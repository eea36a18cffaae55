package display_test

import (
	"fmt"
	"strconv"

	"github.com/tnkit/tnkit/display"
)

func ExampleGraph() {
	edges := []display.Edge{{From: 0, To: 1}, {From: 2, To: 3}, {From: 1, To: 2, Kind: 1}}
	fmt.Println(display.Graph(4, edges, display.GraphOptions{
		Groups: []string{"Left", "Left", "Right", "Right"},
		Kinds:  []display.EdgeKind{{Name: "Strong"}, {Name: "Weak", Dashed: true}},
	}))
	// Output: [Node-link drawing of 4 nodes and 3 links]
}

func ExamplePlayer() {
	fmt.Println(display.Player(5, 5, func(day int) (string, []display.Edge) {
		return "Day " + strconv.Itoa(day+1), []display.Edge{{From: day, To: (day + 1) % 5}}
	}, display.GraphOptions{Directed: true}))
	// Output: [Player of 5 frames. Day 1. Node-link drawing of 5 nodes and 1 link]
}

func ExampleAnimation() {
	axes := display.Axes{X: display.Axis{Label: "Position"}, Y: display.Axis{Label: "Height", Max: 10}}
	fmt.Println(display.Animation(10, func(i int) display.Figure {
		return display.Plot(axes, display.Line{Y: []float64{0, float64(i), 0}}).Title("Step " + strconv.Itoa(i))
	}))
	// Output: [Animation of 10 frames. Step 0. Line chart of Height against Position]
}

func ExampleLive() {
	side := display.Control{Name: "Side", Value: 3, Min: 1, Max: 10, Step: 0.5}
	display.Live([]display.Control{side}, func(settings map[string]float64) display.Figure {
		fmt.Println("The area is", settings["Side"]*settings["Side"])
		return display.Figure{}
	})
	// Output: The area is 9
}
