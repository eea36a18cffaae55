package tnkit_test

import (
	"testing"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func TestANilNetworkIsAnError(t *testing.T) {
	second := func(_ any, err error) error { return err }
	for _, net := range []tnkit.Source{nil, (*tnkit.Network)(nil), (*temporal.Network)(nil)} {
		for name, err := range map[string]error{
			"POD":      second(tnkit.POD(net, tnkit.PODOptions{})),
			"DMD":      second(tnkit.DMD(net, tnkit.DMDOptions{})),
			"Cluster":  second(tnkit.Cluster(net, tnkit.ClusterOptions{})),
			"Contract": second(tnkit.Contract(net, tnkit.ContractOptions{})),
			"Hybrid":   second(tnkit.Hybrid(net, tnkit.HybridOptions{})),
			"GOF":      second(tnkit.GOF(net, generators.PersistenceOptions{}.Draw, tnkit.GOFOptions{})),
		} {
			if err == nil {
				t.Errorf("%s accepted a nil %T", name, net)
			}
		}
	}
}
