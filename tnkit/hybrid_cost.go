package tnkit

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/chains"
	"github.com/tnkit/tnkit/tnkit/hybrid"
)

var errNoHoldings = errors.New("the network was not contracted from holdings, so its true paths are not known")

// rememberedCost holds a network's [HybridNetwork.ContractionCost] once it is counted.
type rememberedCost struct {
	sync.Mutex
	cost *chains.Cost
}

// ContractionCost counts the ordered pairs of farms that a path through time joins: truly,
// and after contraction, when whatever enters a region can leave from anywhere in it.
func (h *HybridNetwork) ContractionCost() (chains.Cost, error) {
	holdings := hybrid.Holdings(h.Temporal())
	if h.holdings == nil || holdings == nil {
		return chains.Cost{}, errNoHoldings
	}
	h.paths.Lock()
	defer h.paths.Unlock()
	if h.paths.cost != nil {
		return *h.paths.cost, nil
	}
	regions, err := holdings.Attribute(hybrid.RegionAttribute)
	if err != nil {
		return chains.Cost{}, err
	}
	log, err := h.holdings.Events()
	if err != nil {
		return chains.Cost{}, err
	}
	costs, err := compute("Paths", func(ctx context.Context) ([]chains.Cost, error) {
		return chains.Contraction(ctx, log, regions, []string{h.Focal}, chains.Options{})
	})
	if err != nil {
		return chains.Cost{}, err
	}
	h.paths.cost = &costs[0]
	return costs[0], nil
}

func (h *HybridNetwork) costFacts() []display.Fact {
	cost, err := h.ContractionCost()
	if errors.Is(err, errNoHoldings) {
		return nil
	}
	value := fmt.Sprintf("%s by paths through the holdings, and %s after contraction",
		display.Format(cost.Holdings), display.Format(cost.Contracted))
	if err != nil {
		value = "not counted: " + err.Error()
	}
	return []display.Fact{{Name: "Pairs of farms joined", Value: value}}
}
