// Package null holds the null models: ways to draw a network that keeps some
// features of an observed one and is random in all else.
//
// [Shuffle], [Shift] and [Rewire] return a [Model] directly. [Kinds] lists every
// model under the name that the command knows it by, and [Named] builds one.
package null

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Model draws one network, with r as its only source of chance. It may be called
// from several goroutines at once.
type Model func(r *rand.Rand) (*temporal.Network, error)

// Kind is a null model that can be asked for by name.
type Kind struct {
	// Name is the model's name on the command line.
	Name string
	// Summary says in one line what the model draws.
	Summary string
	// Parameters are the numbers that may be given in place of fitted ones.
	Parameters []Parameter

	build builder
}

// Parameter is a probability of a model. The command has a flag of its name.
type Parameter struct{ Name, Meaning string }

// builder returns the model of a network and the title that reports give it.
type builder func(net *temporal.Network, given map[string]float64) (model Model, title string, err error)

// Kinds returns every null model. A new model needs only an entry here.
func Kinds() []Kind {
	return []Kind{
		{"persistence", "links between holdings survive and are born at random", probabilities, fitToHoldings},
		{"hybrid-persistence", "the same for the links of the contracted network, as in NetSpectra",
			probabilities, fitPersistence},
		{"shuffle", "the snapshots in a random order", nil, titled("time shuffle", Shuffle)},
		{"shift", "each link's series shifted in time by its own random amount", nil, titled("link shift", Shift)},
		{"degree", "each snapshot rewired, keeping every node's degrees", nil,
			titled("degree-preserving rewiring", Rewire)},
	}
}

// titled makes a builder of a model that has no parameters.
func titled(title string, model func(temporal.Source) Model) builder {
	return func(net *temporal.Network, _ map[string]float64) (Model, string, error) {
		return model(net), title, nil
	}
}

// Named returns the model of that name for a network, and its title for reports.
// The map, which may be nil, holds the parameters that are not to be fitted.
func Named(name string, source temporal.Source, given map[string]float64) (model Model, title string, err error) {
	kind, err := Lookup(name)
	if err != nil {
		return nil, "", err
	}
	for _, parameter := range slices.Sorted(maps.Keys(given)) {
		if !slices.ContainsFunc(kind.Parameters, func(p Parameter) bool { return p.Name == parameter }) {
			return nil, "", fmt.Errorf("the %s model has no parameter %q", kind.Name, parameter)
		}
	}
	net := temporal.NetworkOf(source)
	if net == nil {
		return nil, "", errNoNetwork
	}
	return kind.build(net, given)
}

// Lookup returns the kind of model that has the name, in any letter case.
func Lookup(name string) (Kind, error) {
	var names []string
	for _, kind := range Kinds() {
		if strings.EqualFold(kind.Name, strings.TrimSpace(name)) {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	return Kind{}, fmt.Errorf("the models are %s, not %q", strings.Join(names, ", "), name)
}

var errNoNetwork = errors.New("a null model needs a network")

// modelOf returns the model that prepare makes of the source's network. If there
// is no network, the model says so when it is first asked to draw.
func modelOf(source temporal.Source, prepare func(*temporal.Network) Model) Model {
	net := temporal.NetworkOf(source)
	if net == nil {
		return failing(errNoNetwork)
	}
	return prepare(net)
}

func failing(err error) Model {
	return func(*rand.Rand) (*temporal.Network, error) { return nil, err }
}
