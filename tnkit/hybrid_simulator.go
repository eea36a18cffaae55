package tnkit

import (
	"cmp"
	"fmt"
	"math"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/magnetic"
)

// SimulatorOptions holds the settings that [Simulator] starts with.
type SimulatorOptions struct {
	// Model holds the focal region, the farms, the days, the probabilities and the seed.
	Model generators.PersistenceOptions
	// Unweighted makes the walk and the spectrum ignore weights.
	Unweighted bool
	// Charge is q, as in new(0.1). Nil means 0.25.
	Charge *float64
	// Day is the day on the map, counted from 1. Zero means the last.
	Day int
	// Boundaries replace the schematic map of the COROP regions.
	Boundaries *geo.Map
}

// Simulator shows a network of the persistence/birth model ([generators.Persistence])
// as a map and its three families of statistics, under controls for every
// setting. The cell runs until Stop is pressed or another cell is run, and keeps
// the last picture, which states its settings.
//
// Without a browser, as under "tnkit run", it draws once and returns.
func Simulator(opts SimulatorOptions) {
	controls, err := opts.controls()
	if err != nil {
		display.Show(display.Failure(err))
		return
	}
	display.Live(controls, func(settings map[string]float64) display.Figure { return opts.with(settings).figure() })
}

// The names of the controls.
const (
	focalControl       = "Focal region"
	farmsControl       = "Farms"
	persistenceControl = "Persistence"
	farmBirthControl   = "Farm birth"
	otherBirthControl  = "Other birth"
	weightingControl   = "Weighting"
	chargeControl      = "Charge q"
	seedControl        = "Seed"
	dayControl         = "Day"
)

// largestSeed is the end of the whole numbers that a browser holds exactly.
const largestSeed = 1 << 53

// controls have the ranges of the NetSpectra simulator, widened to take the options.
func (o SimulatorOptions) controls() ([]display.Control, error) {
	if o.Model.Seed > largestSeed {
		return nil, fmt.Errorf("a browser holds seeds up to 2^53, not %d", o.Model.Seed)
	}
	net, err := generators.Persistence(o.Model)
	if err != nil {
		return nil, err
	}
	h, err := Contract(net, ContractOptions{})
	if err != nil {
		return nil, err
	}
	focal := display.Control{Name: focalControl, Value: -1}
	for i, place := range geo.COROP() {
		if focal.Choices = append(focal.Choices, place.Code+" "+place.Name); place.Code == h.Focal {
			focal.Value = float64(i)
		}
	}
	slider := func(name string, value, lo, hi, step float64) display.Control {
		return display.Control{Name: name, Value: value, Min: min(lo, value), Max: max(hi, value), Step: step}
	}
	weighting := display.Control{Name: weightingControl, Choices: []string{"Weighted", "Unweighted"}}
	if o.Unweighted {
		weighting.Value = 1
	}
	day := display.Control{Name: dayControl, Value: float64(cmp.Or(o.Day, h.Len())), Min: 1, Max: float64(h.Len())}
	persistence, farmBirth, otherBirth := o.Model.Probabilities()
	return []display.Control{
		focal,
		slider(farmsControl, float64(h.Nodes()-len(focal.Choices)+1), 5, 100, 1),
		slider(persistenceControl, persistence, 0, 0.98, 0.01),
		slider(farmBirthControl, farmBirth, 0, 0.25, 0.005),
		slider(otherBirthControl, otherBirth, 0, 0.12, 0.001),
		weighting,
		slider(chargeControl, *cmp.Or(o.Charge, new(magnetic.DefaultCharge)), 0, 0.5, 0.01),
		{Name: seedControl, Value: float64(o.Model.Seed)},
		day,
	}, nil
}

// with returns the options that the controls stand for.
func (o SimulatorOptions) with(settings map[string]float64) SimulatorOptions {
	o.Model.Focal = geo.COROP()[int(settings[focalControl])].Code
	o.Model.Farms, o.Model.Seed = int(settings[farmsControl]), uint64(min(math.Abs(settings[seedControl]), largestSeed))
	o.Model.Persistence = new(settings[persistenceControl])
	o.Model.FarmBirth, o.Model.OtherBirth = new(settings[farmBirthControl]), new(settings[otherBirthControl])
	o.Unweighted = settings[weightingControl] == 1
	o.Charge, o.Day = new(settings[chargeControl]), int(settings[dayControl])
	return o
}

// simulatorHeight lets the map and the charts fit below their controls on a screen of 1366 × 768.
const simulatorHeight = 396

// figure draws options in which every setting is filled in.
func (o SimulatorOptions) figure() display.Figure {
	net, err := generators.Persistence(o.Model)
	if err != nil {
		return display.Failure(err)
	}
	r, err := Hybrid(net, HybridOptions{
		Walk:     WalkOptions{Unweighted: o.Unweighted},
		Magnetic: MagneticOptions{Unweighted: o.Unweighted, Charge: o.Charge},
	})
	if err == nil {
		err = checkSnapshot(o.Day-1, net.Len())
	}
	if err != nil {
		return display.Failure(err)
	}
	weighting := "weighted"
	if o.Unweighted {
		weighting = "unweighted"
	}
	place := r.Network.On(o.Boundaries).Map(o.Day - 1)
	return display.Row(place, r.statistics(o.Day-1, 2)).Size(dashboardWidth, simulatorHeight).
		Caption(fmt.Sprintf("Focal region %s, %d farms, %v, %s, q = %g, seed %d, day %d.",
			o.Model.Focal, o.Model.Farms, o.Model, weighting, *o.Charge, o.Model.Seed, o.Day))
}
