// Package hybrid contracts a network of holdings around one focal region.
//
// The holdings of the focal region stay as they are and are called farms. Every
// other region becomes one node, and the weights of links with the same two ends
// add up, so no weight is lost: shipments inside an outer region become a
// self-loop on its node. Any set of region codes will do.
//
// The construction is that of T. Qin's post on hybrid COROP-farm networks (the
// NetSpectra project). Packages turnover, walk and magnetic hold its three
// families of statistics, and package gof tests models with them.
package hybrid
