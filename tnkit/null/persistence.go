package null

import (
	"errors"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

var persistenceParameters = []Parameter{
	{"persistence", "a link survives a snapshot"},
	{"farm-birth", "an absent link between farms appears"},
	{"other-birth", "any other absent link appears"},
}

// fitPersistence builds the model of [generators.FitPersistence].
func fitPersistence(net *temporal.Network, given map[string]float64) (Model, string, error) {
	if _, ok := given["other-birth"]; ok && !hybrid.Is(net) {
		return nil, "", errors.New("other-birth needs a focal region: without one every node is a farm")
	}
	model, err := generators.FitPersistence(net)
	if err != nil {
		return nil, "", err
	}
	for i, fitted := range []*float64{model.Persistence, model.FarmBirth, model.OtherBirth} {
		if p, ok := given[persistenceParameters[i].Name]; ok {
			*fitted = p
		}
	}
	return model.Draw, model.String(), nil
}
