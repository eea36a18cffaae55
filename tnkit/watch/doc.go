// Package watch says which nodes, and which regions, deserve surveillance.
//
// [Nodes] gathers the usual measures of risk for each node, and chooses sentinels on
// simulated outbreaks. [Regions] compares all regions, each as the focal one of a
// hybrid network. Both take a network and its log: the walk reads the snapshots, and
// everything else the rows.
package watch
