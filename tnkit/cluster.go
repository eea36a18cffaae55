package tnkit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/local/cluster"
)

// ClusterOptions configures [Cluster].
type ClusterOptions = cluster.Options

// ClusterResult holds the groups of a network, and the signs that its vertices
// found by themselves.
type ClusterResult struct {
	*cluster.Clustering
	// Reference is nil until [ClusterResult.Checked] computes it.
	Reference *cluster.Reference

	options ClusterOptions
}

// Cluster divides the nodes of a graph, or of the sum of a network's snapshots,
// into groups. It also lets every vertex label itself from its own samples of a
// wave; see [cluster.Fit].
func Cluster(net Source, opts ClusterOptions) (*ClusterResult, error) {
	clustering, err := analyse("Clustering", cluster.Fit, net, opts)
	if err != nil {
		return nil, err
	}
	return &ClusterResult{Clustering: clustering, options: opts}, nil
}

// Checked returns the result with the exact eigenvectors of the whole graph,
// which its card and figures then set beside those of the vertices.
func (r *ClusterResult) Checked() (*ClusterResult, error) {
	return compute("The exact eigenvectors", func(ctx context.Context) (*ClusterResult, error) {
		reference, err := r.Exact(ctx)
		if err != nil {
			return nil, err
		}
		return &ClusterResult{r.Clustering, reference, r.options}, nil
	})
}

func (r *ClusterResult) basis() basis { return basis{r.Network.Provenance(), r.options, r.Cautions} }

// namedLikeness is the adjusted Rand index from which a finding names an attribute.
const namedLikeness = 0.3

// Finding says how many groups there are, and which attribute they follow.
func (r *ClusterResult) Finding() string {
	inside, apart := r.inLargestPart(r.Groups)
	subject, others := "The network", ""
	if apart > 0 {
		subject = "The network's largest connected part"
		others = fmt.Sprintf(", and the nodes outside it form %s more", display.Format(apart))
	}
	if inside == 1 && r.options.Clusters == 0 {
		return fmt.Sprintf("%s is one group, as no division of it is clearer than chance%s.", subject, others)
	}
	verb := "falls into"
	if r.options.Clusters > 0 {
		verb = "is divided, as asked, into"
	}
	finding := fmt.Sprintf("%s %s %d groups%s (modularity %.2f)", subject, verb, inside, others, r.Modularity)
	if len(r.Attributes) > 0 && r.Attributes[0].AdjustedRand >= namedLikeness {
		best := r.Attributes[0]
		finding += fmt.Sprintf("; they follow %q with an adjusted Rand index of %.2f", best.Attribute,
			best.AdjustedRand)
	}
	if r.Doubted("chance_groups") {
		finding += ", but a random graph with the same degrees and weights divides as well"
	}
	return finding + "."
}

// inLargestPart counts the groups inside the largest connected part, and the others.
func (r *ClusterResult) inLargestPart(groups []int) (inside, apart int) {
	seen := map[int]bool{}
	for v, group := range groups {
		if r.InLargestPart(v) {
			seen[group] = true
		}
	}
	return len(seen), slices.Max(groups) + 1 - len(seen)
}

// Card summarises the groups, and then what the vertices found alone.
func (r *ClusterResult) Card() display.Figure {
	method := map[cluster.Method]string{
		cluster.Spectral: "k-means on the slow eigenvectors",
		cluster.Louvain:  "the highest modularity (Louvain)",
	}[r.Method]
	facts := []display.Fact{
		{Name: "Nodes", Value: len(r.Groups)},
		{Name: "Clusters", Value: r.Clusters()},
		{Name: "Found by", Value: method + ", which needs the links gathered in one place"},
		{Name: "Modularity", Value: r.Modularity},
	}
	for _, likeness := range r.Attributes {
		facts = append(facts, display.Fact{
			Name:  "Agreement with " + likeness.Attribute,
			Value: fmt.Sprintf("%.2f (adjusted Rand index)", likeness.AdjustedRand),
		})
	}
	if !r.options.GroupsOnly {
		facts = append(facts, r.signFacts()...)
	}
	var figures []display.Figure
	switch {
	case len(r.Groups) <= mostDrawn:
		figures = append(figures, r.GatheredDrawing())
	case r.signsHold():
		figures = append(figures, r.Eigenvectors())
	}
	if r.signsHold() {
		figures = append(figures, r.Spectrum())
	} else {
		figures = append(figures, r.GroupSizes())
	}
	return r.basis().card("Clusters", facts, figures...).Lead(r.Finding())
}

func (r *ClusterResult) signFacts() []display.Fact {
	patterns, _ := r.inLargestPart(r.SignGroups)
	facts := []display.Fact{
		{Name: "Sign patterns", Value: display.Format(patterns) + ", found by each vertex without gathering"},
		{Name: "Samples per vertex", Value: fmt.Sprintf("%d (%v)", r.Samples(), r.Protocol.Dynamics)},
		{Name: "Vertices that agree on the eigenvalues", Value: shareAtMost(r.Agreement)},
	}
	if r.Reference != nil {
		facts = append(facts,
			display.Fact{Name: "Vertices with the exact signs", Value: shareAtMost(r.Reference.Match)})
	}
	return facts
}

// signsHold reports whether the vertices agree on more than one cluster.
func (r *ClusterResult) signsHold() bool {
	return len(r.Eigenvalues) > 1 && !r.Doubted("signs_disagree")
}

// shareAtMost writes a percentage to two decimals. It rounds down, so that 100%
// means all, but not for the last bits of a quotient.
func shareAtMost(share float64) string { return fmt.Sprintf("%g%%", math.Floor(1e4*share+1e-9)/100) }

// Figures returns the views of a report.
func (r *ClusterResult) Figures() []display.Figure {
	figures := []display.Figure{r.GroupTable()}
	if r.signsHold() && len(r.Vertices) <= mostDrawn {
		figures = append(figures, display.Row(r.Drawing(), r.Eigenvectors()))
	}
	return figures
}

// JSON returns the object of `tnkit cluster --json`. Its groups count from 1.
func (r *ClusterResult) JSON() map[string]any {
	nodes := records{[]string{"node", "group", "signs"}, len(r.Groups), func(v int) []any {
		if r.options.GroupsOnly {
			return []any{r.Network.Label(v), r.Groups[v] + 1, nil}
		}
		return []any{r.Network.Label(v), r.Groups[v] + 1, r.Vertices[v].Label}
	}}
	attributes := map[string]float64{}
	for _, likeness := range r.Attributes {
		attributes[likeness.Attribute] = likeness.AdjustedRand
	}
	return r.basis().object(map[string]any{
		"nodes": nodes, "clusters": r.Clusters(), "sizes": r.Sizes(), "method": r.Method,
		"modularity": r.Modularity, "adjusted_rand": attributes,
		"eigenvalues": r.Eigenvalues, "agreement": r.Agreement, "samples": r.Samples(),
	})
}
