package states

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Similarity returns the cosine similarity of every two snapshots,
// ⟨A(s), A(t)⟩ / (‖A(s)‖ ‖A(t)‖): 1 where they are equal up to a factor, 0 where
// they share no link, and NaN where one is empty.
func Similarity(ctx context.Context, net *temporal.Network) (*mat.Dense, error) {
	if net == nil || len(net.Links()) == 0 {
		return nil, errors.New("the network has no links, so its snapshots cannot be compared")
	}
	m, what := float64(net.Len()), fmt.Sprintf("the similarity of %d snapshots", net.Len())
	if err := limit.Memory(16*m*m, what, "use wider bins or a window"); err != nil {
		return nil, err
	}
	data, err := gram.New(net, net.Len(), false)
	if err != nil {
		return nil, err
	}
	products, err := data.Gram(ctx)
	if err != nil {
		return nil, err
	}
	norms := make([]float64, net.Len())
	for t := range norms {
		norms[t] = math.Sqrt(products.At(t, t))
	}
	var cosines mat.Dense
	cosines.Apply(func(s, t int, product float64) float64 {
		return max(-1, min(1, product/(norms[s]*norms[t])))
	}, products)
	return &cosines, nil
}
