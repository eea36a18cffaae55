package datasets_test

import (
	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/datasets"
)

// The example is compiled but not run, since it may download.
func ExampleWorkplace() {
	office := tnkit.Must(datasets.Workplace(tnkit.LoadOptions{Bin: "1d"}))
	display.Show(office, office.Heatmap(0, "department"))
}
