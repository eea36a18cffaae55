// Package events holds a record as a log: rows with their own times, and perhaps
// an end. Snapshots forget the order of the rows within a bin, so whatever follows
// paths through time reads the log.
//
// A log comes from a file (see package netio), from a [Builder], from columns
// through [New], or from the snapshots of any network through [Of]. [Log.Bin]
// turns it into snapshots. A log is never changed once it is made.
package events
