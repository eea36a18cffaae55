package netio

import (
	"fmt"
	"path/filepath"

	"github.com/tnkit/tnkit/internal/text/settings"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// provenance says what was loaded and how. It names no folder, since it goes into
// reports that are sent to others.
func (l *loader) provenance() temporal.Provenance {
	o := l.given
	for _, path := range []*string{&o.Nodes, &o.Regions} {
		if *path != "" {
			*path = filepath.Base(*path)
		}
	}
	if o.SourceRegion == "-" && o.TargetRegion == "-" { // as in every command that needs no regions
		o.SourceRegion, o.TargetRegion = "", ""
	}
	return temporal.Provenance{
		Input: l.inputs.name(), Settings: settings.Of(o), Weights: l.weights(), Cautions: l.report.Cautions,
	}
}

// weights says what the weight of a link in a snapshot is.
func (l *loader) weights() string {
	const mostShown = 3
	f := l.first
	switch {
	case l.options.Binary:
		return "1 for every link"
	case l.stack != nil:
		return "the entries of the matrices"
	case f.saved != nil && f.at[weight] >= 0:
		return "as they were saved"
	case f.changes:
		return "the number of times that a link is there"
	case f.at[weight] >= 0 && f.header.field(f.at[weight]) == "":
		return "the sum of " + f.describe(f.at[weight])
	case f.at[weight] >= 0:
		return fmt.Sprintf("the sum of the column %q", f.describe(f.at[weight]))
	}
	unused := f.unusedNumbers()
	if unused == nil || l.options.Weight != "" {
		return "the number of rows"
	}
	field := "Weight"
	if !f.named {
		field = "Columns"
	}
	return fmt.Sprintf("the number of rows; the numbers in %s are not used unless %s says so",
		quoteAll(unused, mostShown), option(field))
}
