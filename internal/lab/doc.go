// Package lab sets up and starts what a notebook needs: the kernel, which is an
// edited GoNB, with its tools; the library, Jupyter and the ECharts script.
//
// All of it lives in one folder per user, the [Home]. Each part has its own
// folder there, named after its version or content, so that several versions of
// tnkit share what they can and never disturb each other. A part counts only
// once it is whole; an interrupted one is made again.
//
// Which library the cells import is written in the kernel's description. Each
// library has a private description, which "tnkit lab" and "tnkit run" put first
// on Jupyter's search path, so two clones can be in use at once.
package lab
