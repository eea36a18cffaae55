// Package offered lists the packages that a cell can use by name alone, besides
// those in the library's tnkit folder. Set-up compiles it, so they need no network
// later, and the kernel reads its imports.
//
// Names that several packages share, such as rand and draw, are left to
// goimports, which tells them apart by what the cell takes from them.
package offered

import (
	_ "bytes"
	_ "cmp"
	_ "context"
	_ "errors"
	_ "flag"
	_ "fmt"
	_ "io"
	_ "maps"
	_ "math"
	_ "math/cmplx"
	_ "os"
	_ "path/filepath"
	_ "slices"
	_ "sort"
	_ "strconv"
	_ "strings"
	_ "time"

	_ "github.com/go-echarts/go-echarts/v2/charts"
	_ "github.com/go-echarts/go-echarts/v2/components"
	_ "github.com/go-echarts/go-echarts/v2/opts"
	_ "github.com/janpfeifer/gonb/gonbui"
	_ "github.com/janpfeifer/gonb/gonbui/widgets"
	_ "gonum.org/v1/gonum/dsp/fourier"
	_ "gonum.org/v1/gonum/floats"
	_ "gonum.org/v1/gonum/graph"
	_ "gonum.org/v1/gonum/graph/community"
	_ "gonum.org/v1/gonum/graph/network"
	_ "gonum.org/v1/gonum/graph/simple"
	_ "gonum.org/v1/gonum/graph/topo"
	_ "gonum.org/v1/gonum/mat"
	_ "gonum.org/v1/gonum/optimize"
	_ "gonum.org/v1/gonum/stat"
	_ "gonum.org/v1/gonum/stat/distuv"
	_ "gonum.org/v1/plot"
	_ "gonum.org/v1/plot/palette/moreland"
	_ "gonum.org/v1/plot/plotter"
	_ "gonum.org/v1/plot/plotutil"
	_ "gonum.org/v1/plot/vg"

	_ "github.com/tnkit/tnkit/display"
	_ "github.com/tnkit/tnkit/generators"
	_ "github.com/tnkit/tnkit/tnkit"
)
