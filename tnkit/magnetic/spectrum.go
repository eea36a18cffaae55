package magnetic

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/linalg"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func spectrum(ctx context.Context, net *temporal.Network, t int, opts Options) (values []float64, nodes int, err error) {
	number, weight := map[int]int{}, map[[2]int]float64{}
	net.Snapshot(t).DoNonZero(func(u, v int, w float64) {
		if u == v && !opts.SelfLoops {
			return
		}
		if w < 0 {
			err = fmt.Errorf("the link from %q to %q has weight %g", net.Label(u), net.Label(v), w)
		}
		if opts.Unweighted {
			w = 1
		}
		for _, node := range []int{u, v} {
			if _, ok := number[node]; !ok {
				number[node] = len(number)
			}
		}
		weight[[2]int{number[u], number[v]}] = w
	})
	n := len(number)
	nodes = n
	if opts.AllNodes {
		nodes, values = net.Nodes(), make([]float64, min(opts.K, net.Nodes()-n))
	}
	if err != nil || n == 0 {
		return values, nodes, err
	}
	degree, h := make([]float64, n), mat.NewDense(2*n, 2*n, nil)
	for _, l := range net.Links() {
		u, ok := number[int(l.From)]
		if v, ok2 := number[int(l.To)]; ok && ok2 {
			w := weight[[2]int{u, v}]
			if !net.Directed() && u != v {
				w *= 2
			}
			degree[u] += w
			degree[v] += w
		}
	}
	for l, w := range weight {
		u, v, back := l[0], l[1], weight[[2]int{l[1], l[0]}]
		turn := (w - back) / (w + back)
		if opts.SignPhase && turn != 0 {
			turn = math.Copysign(1, turn)
		}
		im, re := math.Sincos(2 * math.Pi * *opts.Charge * turn)
		s := (w + back) / math.Sqrt(degree[u]*degree[v])
		for _, e := range [][3]float64{{0, 0, re}, {1, 1, re}, {0, 1, -im}, {1, 0, im}} {
			h.Set(2*u+int(e[0]), 2*v+int(e[1]), s*e[2])
			h.Set(2*v+int(e[1]), 2*u+int(e[0]), s*e[2])
		}
	}
	twice, _, err := linalg.SymEigen(ctx, h, 0)
	for i := 0; i < len(twice) && len(values) < opts.K; i += 2 {
		values = append(values, max(0, 1-twice[i]))
	}
	return values, nodes, err
}
