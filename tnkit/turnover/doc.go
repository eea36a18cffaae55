// Package turnover counts how links and nodes come and go: temporal edge
// appearance (TEA) and temporal node appearance (TNA).
//
// Each link of a snapshot either persists from the snapshot before, is new, or
// is reactivated after an absence. A link of the snapshot before that has gone
// is churn. The same split is made of the active nodes, those with a link.
// Weights play no part, and any temporal network will do. For a hybrid network
// the counts are also given for each block of links, and for the farms.
//
// The definitions are those of T. Qin's post on hybrid COROP-farm networks.
package turnover
