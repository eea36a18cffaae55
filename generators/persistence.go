package generators

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// PersistenceOptions configures [Persistence]. The defaults are those of the
// NetSpectra simulator. A probability is a pointer because 0 is a valid one:
// write new(0.3), or leave it nil for the default.
type PersistenceOptions struct {
	// Focal is the code or name of the COROP region that holds the farms; the
	// default is CR15. It names nodes and has no effect on the links.
	Focal string
	// Farms is the number of farms (30), beside the 39 other regions.
	Farms int
	// Days is the number of snapshots (10).
	Days int
	// Persistence is the probability that a link survives a day (0.65).
	Persistence *float64
	// FarmBirth is the daily probability that an absent link between two farms
	// appears (0.04).
	FarmBirth *float64
	// OtherBirth is the same for a link with a region at either end (0.015).
	OtherBirth *float64
	// Seed selects the random network.
	Seed uint64

	observed *observation // set by FitPersistence
}

// Persistence returns a hybrid network of farms and regions from the
// persistence/birth model of T. Qin's post on hybrid COROP-farm networks.
//
// The network starts empty. Each day every link first survives or not, and then
// every absent link, one just dropped included, may be born. There are no
// self-loops. A new link weighs 1 + ⌊120 u²⌋ and a surviving link's weight is
// multiplied by 0.85 + 0.3 u, with u uniform in [0, 1). NetSpectra caps that
// factor at 1, so that its weights can only fall; here they keep their mean.
//
// The work is proportional to the number of links, not of pairs.
func Persistence(opts PersistenceOptions) (*temporal.Network, error) {
	return opts.Draw(rng.New(opts.Seed, 0))
}

// Probabilities returns the three probabilities, with the defaults filled in.
func (o PersistenceOptions) Probabilities() (persistence, farmBirth, otherBirth float64) {
	return *cmp.Or(o.Persistence, new(defaultPersistence)),
		*cmp.Or(o.FarmBirth, new(defaultFarmBirth)), *cmp.Or(o.OtherBirth, new(defaultOtherBirth))
}

// The defaults of the NetSpectra simulator.
const (
	defaultPersistence, defaultFarmBirth, defaultOtherBirth = 0.65, 0.04, 0.015
	defaultFarms, defaultDays, defaultFocal                 = 30, 10, "CR15"
	// The weight of a surviving link is multiplied by a factor that is uniform
	// between leastFactor and leastFactor + factorRange.
	leastFactor, factorRange = 0.85, 0.3
)

// String describes the model by its probabilities.
func (o PersistenceOptions) String() string {
	persistence, farmBirth, otherBirth := o.Probabilities()
	text := fmt.Sprintf("persistence %.4g, farm birth %.4g, other birth %.4g", persistence, farmBirth, otherBirth)
	if o.observed != nil && o.observed.sizes[1] == 0 {
		text = fmt.Sprintf("persistence %.4g, birth %.4g", persistence, farmBirth)
	}
	return text
}

// Draw is [Persistence] with r in place of the seed. The method value opts.Draw
// is a model for a goodness-of-fit test.
func (o PersistenceOptions) Draw(r *rand.Rand) (*temporal.Network, error) {
	persistence, farmBirth, otherBirth := o.Probabilities()
	for i, p := range []*float64{o.Persistence, o.FarmBirth, o.OtherBirth} {
		if _, err := probability([]string{"Persistence", "FarmBirth", "OtherBirth"}[i], p, 0); err != nil {
			return nil, err
		}
	}
	stage, err := o.stage()
	if err != nil {
		return nil, err
	}
	birth := [4]float64{farmBirth, otherBirth, otherBirth, otherBirth}
	// A link lasts 1/(1 − persistence) days on average, which bounds the chance that it is present.
	days, daily, lives := float64(stage.spec.Snapshots), float64(len(stage.first)), float64(len(stage.first))
	lasts := min(days, 1/(1-persistence))
	for b, p := range birth {
		pairs := stage.sizes[b>>1] * stage.sizes[b&1]
		daily, lives = daily+pairs*min(1, p*lasts), lives+pairs*p*days
	}
	const linkBytes = 56 // for one link on one day, in the history and in the network
	const remedy = "use fewer farms or days, or lower probabilities"
	if err := limit.Memory(linkBytes*daily*days, "the generated network", remedy); err != nil {
		return nil, err
	}
	h := histories.Get().(*history)
	defer histories.Put(h)
	*h = history{
		persistenceStage: stage, r: r, persistence: persistence,
		links: slices.Grow(h.links[:0], int(lives)), lives: slices.Grow(h.lives[:0], int(lives)),
		entries: slices.Grow(h.entries[:0], int(min(lives*lasts, daily*days))),
	}
	h.play(birth)
	net, err := h.network()
	switch {
	case err != nil:
		return nil, err
	case o.observed != nil:
		return net.WithAttributesOf(o.observed.net)
	}
	return hybrid.Mark(net, stage.focal, int(stage.sizes[0]))
}

func (o PersistenceOptions) stage() (*persistenceStage, error) {
	if o.observed != nil {
		if o.Focal != "" || o.Farms != 0 || o.Days < 0 {
			return nil, errors.New("a fitted model keeps the observed nodes; " +
				"only its probabilities, seed and a positive number of days can be changed")
		}
		stage := o.observed.persistenceStage
		stage.spec.Snapshots = cmp.Or(o.Days, stage.spec.Snapshots)
		return &stage, nil
	}
	farms, days := cmp.Or(o.Farms, defaultFarms), cmp.Or(o.Days, defaultDays)
	if farms < 1 || farms > maxHoldings || days < 1 || days > temporal.MaxSnapshots {
		return nil, fmt.Errorf("the model needs 1 to %d farms and 1 to %d days, not %d and %d",
			maxHoldings, temporal.MaxSnapshots, farms, days)
	}
	regions, focal := geo.COROP(), cmp.Or(o.Focal, defaultFocal)
	key := geo.RegionKey(focal)
	at := slices.IndexFunc(regions, func(p geo.Place) bool {
		return geo.RegionKey(p.Code) == key
	})
	if at < 0 {
		return nil, fmt.Errorf("the focal region must be a COROP code from CR01 to CR40, or its name, not %q", focal)
	}
	stage := &persistenceStage{focal: regions[at].Code, spec: temporal.Spec{
		Labels: make([]string, farms, farms+len(regions)), Snapshots: days,
		Axis: temporal.Axis{Start: 1, Unit: temporal.Day},
	}}
	for i := range farms {
		stage.spec.Labels[i] = "F" + strconv.Itoa(i+1)
	}
	for _, region := range slices.Delete(regions, at, at+1) {
		stage.spec.Labels = append(stage.spec.Labels, region.Code)
	}
	stage.divide(func(node int) bool { return node < farms })
	return stage, nil
}
