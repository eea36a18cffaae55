package display

import (
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/words"
)

var (
	finite    = canvas.Finite
	decimal   = canvas.Decimal
	printable = words.Printable
	shorten   = words.Shorten
)
