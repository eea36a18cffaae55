package gram

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
)

func TestFullListsOfManyLinksGiveThePlainProducts(t *testing.T) {
	const rows = 12
	for _, centred := range []bool{false, true} {
		random := rng.New(1, 0)
		net := network(100, rows, centred, func(_, u, v int) float64 {
			if random.IntN(3) == 0 || u+v == 1 {
				return 1 + random.Float64()
			}
			return 0
		})
		d := testutil.Must(New(net, rows, centred))
		if s, ok := d.layout.(*sparse); !ok || s.links <= slab {
			t.Fatalf("%d links are laid out as %T", d.links, d.layout)
		}
		var want mat.Dense
		y, _ := hankel(net, rows, centred, Request{})
		want.Mul(y, y.T())
		testutil.Close(t, "products", testutil.Must(d.Gram(t.Context())).RawMatrix().Data, want.RawMatrix().Data, 1e-9)
	}
}

func TestListsGiveThePlainProductsOnEitherSideOfTheCachedOrder(t *testing.T) {
	for _, rows := range []int{cachedRows, cachedRows + 1} {
		random := rng.New(1, 0)
		net := network(12, rows, false, func(t, _, _ int) float64 {
			if t%7 > 0 && t < rows-3 && random.IntN(4) == 0 {
				return 1 + random.Float64()
			}
			return 0
		})
		s, ok := testutil.Must(New(net, rows, false)).layout.(*sparse)
		if !ok {
			t.Fatal("the links are not laid out as lists")
		}
		var want mat.Dense
		y, _ := hankel(net, rows, false, Request{})
		want.Mul(y, y.T())
		testutil.Close(t, "products", testutil.Must(s.gram(t.Context())).RawMatrix().Data, want.RawMatrix().Data, 1e-9)
	}
}
