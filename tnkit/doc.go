// Package tnkit is the notebook face of the toolkit: one call gives a result
// that shows itself and hands out figures.
//
// The mathematics lives in the packages below this one, which know nothing of
// plotting. Their options and results appear here unchanged, with views added.
package tnkit
