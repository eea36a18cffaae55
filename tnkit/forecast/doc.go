// Package forecast predicts the links of a temporal network from its rhythms and
// from each link's recent rate, and scores any forecast against baselines.
//
// The chance of a link in a snapshot is the number of links expected in that
// snapshot times the link's share of the links.
//
//   - The number of links is a level times a factor for the place in the cycle of
//     each rhythm that package rhythm finds.
//   - The level, the share, and the link's expected weight per link in the snapshot
//     are each a blend of averages over the past. The averages forget exponentially,
//     at several speeds, and some look only at the same place in the cycle.
//
// The blends are stacked regressions: their
// coefficients are not negative, and minimise the squared error of forecasts that
// start at earlier points of the record. Near and far steps get their own.
//
// A link that has never occurred gets no chance.
package forecast
