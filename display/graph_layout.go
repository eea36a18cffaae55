package display

import (
	"cmp"
	"math"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// spring pulls two nodes together.
type spring struct {
	a, b     int32
	strength float64
}

// springSet collects edges, which pull their ends together.
type springSet []spring

// mostSprings is enough to show the shape of any graph that can be drawn.
const mostSprings = 200_000

// add takes the edges, or a random sample of so many.
func (s *springSet) add(edges []Edge, most int) {
	random, n := rng.New(0, uint64(len(*s))), min(len(edges), most)
	for k := range n {
		from, to := k*len(edges)/n, (k+1)*len(edges)/n
		e := edges[from+random.IntN(to-from)]
		// The root keeps a few heavy edges from pulling their ends into one spot.
		strength := math.Sqrt(cmp.Or(math.Abs(e.Weight), 1)) * float64(to-from)
		*s = append(*s, spring{int32(min(e.From, e.To)), int32(max(e.From, e.To)), strength})
	}
}

// among returns one spring for each pair of drawn nodes, in their numbering.
func (s springSet) among(number []int) (kept []spring) {
	position := map[[2]int32]int{}
	for _, p := range s {
		pair := [2]int32{int32(number[p.a]), int32(number[p.b])}
		if p.a == p.b || min(pair[0], pair[1]) < 0 {
			continue
		}
		if k, known := position[pair]; known {
			kept[k].strength += p.strength
		} else {
			position[pair], kept = len(kept), append(kept, spring{pair[0], pair[1], p.strength})
		}
	}
	return kept
}

// balance returns positions for a connected graph, with about a unit of area for
// each of its n nodes. It starts from the graph's two smoothest patterns, which
// untangles it, and then balances the springs against a repulsion between all
// nodes. In large graphs each round samples the repulsion, so the cost is linear
// in nodes and springs.
func balance(n int, springs []spring) []point {
	if n <= 2 {
		return []point{{0, 0}, {1.2, 0}}[:n]
	}
	const gravity = 0.01
	total := make([]float64, n)
	for _, s := range springs {
		total[s.a] += s.strength
		total[s.b] += s.strength
	}
	pull := make([]float64, n)
	for k, s := range springs { // hubs and leaves then feel forces of like size
		springs[k].strength /= math.Sqrt(total[s.a]) * math.Sqrt(total[s.b])
		pull[s.a] += springs[k].strength
		pull[s.b] += springs[k].strength
	}
	random := rng.New(0, 1)
	at, force := make([]point, n), make([]point, n)
	for i := range at {
		at[i] = point{random.NormFloat64(), random.NormFloat64()}
	}
	attract := func() {
		clear(force)
		for _, s := range springs {
			d := at[s.b].minus(at[s.a])
			force[s.a], force[s.b] = force[s.a].along(d, s.strength), force[s.b].along(d, -s.strength)
		}
	}
	rounds := min(400, 25*n, max(100, 20_000_000/(n*40+len(springs))))
	for range rounds / 2 {
		attract()
		for i := range at {
			at[i] = at[i].along(force[i], 0.7/(pull[i]+1e-9))
		}
		whiten(at)
	}
	for i := range at { // twins must not start in one spot
		at[i] = at[i].along(point{random.NormFloat64(), random.NormFloat64()}, 0.05)
	}

	offsets := indices(n)[1:]
	sampled := min(n-1, max(24, 100_000/n))
	soft := 0.05 / float64(sampled+1)
	for round := range rounds {
		for k := range sampled {
			j := k + random.IntN(n-1-k)
			offsets[k], offsets[j] = offsets[j], offsets[k]
		}
		attract()
		const block = 512
		parallel.Each((n+block-1)/block, func(_, b int) {
			for i := b * block; i < min(n, (b+1)*block); i++ {
				var push point
				for _, offset := range offsets[:sampled] {
					j := i + offset
					if j >= n {
						j -= n
					}
					d := at[i].minus(at[j])
					push = push.along(d, 1/(d.x*d.x+d.y*d.y+soft))
				}
				force[i] = force[i].along(push, 1/float64(sampled+1)).along(at[i], -gravity)
			}
		})
		step := 0.9 * (1 - float64(round)/float64(rounds))
		for i := range at {
			at[i] = at[i].along(force[i], step/(pull[i]+gravity+0.1))
		}
	}
	lay(at)
	// A few stragglers would shrink the rest to a blot, so they are drawn in.
	xx, _, yy := moments(at)
	for i, p := range at {
		far := p.x*p.x/xx + p.y*p.y/max(yy, xx/4) // 2 on average
		at[i] = point{}.along(p, 0.5*math.Sqrt(float64(n)/(xx+yy))/math.Pow(1+far*far/40, 0.25))
	}
	return at
}

// moments centres the points and returns their second moments.
func moments(at []point) (xx, xy, yy float64) {
	var mean point
	share := 1 / float64(len(at))
	for _, p := range at {
		mean = mean.along(p, share)
	}
	for i := range at {
		p := at[i].minus(mean)
		at[i], xx, xy, yy = p, xx+share*p.x*p.x, xy+share*p.x*p.y, yy+share*p.y*p.y
	}
	return xx, xy, yy
}

// whiten makes the two coordinates uncorrelated and of unit variance.
func whiten(at []point) {
	const tiny = 1e-12
	xx, xy, yy := moments(at)
	slope := xy / (xx + tiny)
	sx, sy := math.Sqrt(xx+tiny), math.Sqrt(math.Abs(yy-slope*xy)+tiny)
	for i, p := range at {
		at[i] = point{p.x / sx, (p.y - slope*p.x) / sy}
	}
}

// lay turns the points so that their longest direction is level.
func lay(at []point) {
	xx, xy, yy := moments(at)
	sin, cos := math.Sincos(math.Atan2(2*xy, xx-yy) / 2)
	for i, p := range at {
		at[i] = point{cos*p.x + sin*p.y, cos*p.y - sin*p.x}
	}
}

// separate moves points within b until they are about gap apart.
func separate(at []point, gap float64, b box) {
	for round, moved := 0, true; round < 30 && moved; round++ {
		moved = false
		for i := range at {
			for j := range i {
				d := at[i].minus(at[j])
				if d.x*d.x+d.y*d.y >= 0.9*gap*gap {
					continue
				}
				d = d.along(point{math.Cos(float64(i)), math.Sin(float64(i))}, 0.01)
				by := (gap/d.length() - 1) / 2
				at[i], at[j], moved = b.clamp(at[i].along(d, by)), b.clamp(at[j].along(d, -by)), true
			}
		}
	}
}

func (p point) minus(q point) point { return point{p.x - q.x, p.y - q.y} }
func (p point) length() float64     { return math.Hypot(p.x, p.y) }

// along returns p moved by a multiple of d.
func (p point) along(d point, times float64) point { return point{p.x + times*d.x, p.y + times*d.y} }

// towards returns p moved by a distance in the direction of q.
func (p point) towards(q point, distance float64) point {
	d := q.minus(p)
	return p.along(d, distance/max(d.length(), 1e-9))
}
