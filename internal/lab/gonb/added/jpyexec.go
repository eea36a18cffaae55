//go:build ignore

package jpyexec

import tnkit "github.com/tnkit/tnkit/internal/lab/kernel"

// output sends what a program prints in batches. A message for each line would freeze the page.
type output = tnkit.Output
