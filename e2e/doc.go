// Package e2e tests tnkit as its users meet it: the built command, the real
// kernel, JupyterLab, and Chromium.
//
// The tests share one set-up, which the first run makes with the network on and
// keeps in the user's cache folder. They leave the user's own Jupyter alone, and
// "go test -short" skips them. With TNKIT_SCREENSHOTS naming a folder, each
// browser test leaves a picture of its page there.
package e2e
