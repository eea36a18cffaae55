// Package delimited splits text tables into rows and fields.
//
// A [Reader] cuts its input into blocks of whole rows, which
// several goroutines can split at once. The first rows can be looked at any
// number of times before that, to find the separator, the header and the way
// numbers are written.
package delimited
