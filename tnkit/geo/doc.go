// Package geo holds the regions that a hybrid network is drawn on. It draws
// nothing itself.
//
// [COROP] lists the 40 statistical regions of the Netherlands, and [Netherlands]
// is a schematic map of them that needs no file. [Load] and [Read] take exact
// boundaries, of any country, from GeoJSON. [Region.Scatter] places farms inside
// a region.
//
// The shapes of a [Map] lie in a plane with equal scales along both axes:
// longitudes and latitudes are projected, and other coordinates are kept.
package geo
