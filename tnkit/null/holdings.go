package null

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

var errChanged = errors.New("the hybrid network was changed after its contraction, so its holdings are not known; " +
	"cut or change the holdings' network first, and contract it last")

// onHoldings returns prepare's model of a network, or, if the network was
// contracted, the model that draws its holdings and then contracts them.
//
// Randomising the hybrid network itself would treat a region like one holding. Even
// random shipments look nothing like that: their heavy links join regions, and
// their light ones farms.
func onHoldings(net *temporal.Network, prepare func(*temporal.Network) Model) Model {
	holdings, changed := net.Origin()
	switch {
	case holdings == nil:
		return prepare(net)
	case changed:
		return failing(errChanged)
	}
	contraction, err := hybrid.NewContraction(holdings, hybrid.Options{Focal: hybrid.Focal(net)})
	if err != nil {
		return failing(err)
	}
	return contracted(prepare(holdings), contraction)
}

// contracted returns the model that contracts the draws of another.
func contracted(model Model, contraction *hybrid.Contraction) Model {
	return func(r *rand.Rand) (*temporal.Network, error) {
		holdings, err := model(r)
		if err != nil {
			return nil, err
		}
		return contraction.Apply(context.Background(), holdings)
	}
}
