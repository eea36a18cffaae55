//go:build !tnkit_cell

package notebook

// Only tnkit's own kernel knows which cells hold gonbui, and adds this import to them itself.
import _ "github.com/tnkit/tnkit/internal/lab/pipe/shared"
