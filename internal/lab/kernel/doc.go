// Package kernel is what tnkit adds to the GoNB kernel: it finds a cell's
// imports, leaves out the declarations that the cell does not use, arranges for
// slow values to be kept, compiles the program, and explains common errors.
//
// It knows nothing of GoNB's types. Package gonb holds the edits through which
// GoNB calls it.
package kernel
