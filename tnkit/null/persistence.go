package null

import (
	"errors"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

var probabilities = []Parameter{
	{"persistence", "a link survives a snapshot"},
	{"farm-birth", "an absent link between farms appears"},
	{"other-birth", "any other absent link appears"},
}

// fitToHoldings builds the persistence model of the holdings that a network was
// contracted from, in which the holdings of the focal region are the farms. For
// any other network it is [fitPersistence].
func fitToHoldings(net *temporal.Network, given map[string]float64) (Model, string, error) {
	holdings, changed := net.Origin()
	switch {
	case holdings == nil:
		return fitPersistence(net, given)
	case changed:
		return nil, "", errChanged
	}
	focal := hybrid.Focal(net)
	holdings, err := farmsFirst(holdings, focal)
	if err != nil {
		return nil, "", err
	}
	contraction, err := hybrid.NewContraction(holdings, hybrid.Options{Focal: focal})
	if err != nil {
		return nil, "", err
	}
	if holdings, err = hybrid.Mark(holdings, focal, contraction.Farms); err != nil {
		return nil, "", err
	}
	model, title, err := fitPersistence(holdings, given)
	if err != nil {
		return nil, "", err
	}
	return contracted(model, contraction), title + ", between holdings", nil
}

// farmsFirst moves the holdings of the focal region to the front.
func farmsFirst(holdings *temporal.Network, focal string) (*temporal.Network, error) {
	regions, err := holdings.Attribute(hybrid.RegionAttribute)
	if err != nil {
		return nil, err
	}
	var farms, others []string
	for i, region := range regions {
		if region == focal {
			farms = append(farms, holdings.Label(i))
		} else {
			others = append(others, holdings.Label(i))
		}
	}
	return holdings.Subset(append(farms, others...)...)
}

// fitPersistence builds the model of [generators.FitPersistence].
func fitPersistence(net *temporal.Network, given map[string]float64) (Model, string, error) {
	if _, ok := given["other-birth"]; ok && !hybrid.Is(net) {
		return nil, "", errors.New("other-birth needs a focal region (--focal): without one every node is a farm")
	}
	model, err := generators.FitPersistence(net)
	if err != nil {
		return nil, "", err
	}
	for i, fitted := range []*float64{model.Persistence, model.FarmBirth, model.OtherBirth} {
		if p, ok := given[probabilities[i].Name]; ok {
			*fitted = p
		}
	}
	return model.Draw, model.String(), nil
}
