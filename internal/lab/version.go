package lab

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	source "github.com/tnkit/tnkit"
	"github.com/tnkit/tnkit/internal/lab/echarts"
)

// Versions describes this program, and what it sets up, in a few lines. Two
// programs that name the same library compute the same results.
func Versions() string {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	jupyterLab := strings.TrimPrefix(pipPackages[0], "jupyterlab==")
	return fmt.Sprintf("tnkit %s, library %s, built with %s for %s/%s\n"+
		"GoNB %s with tnkit's edits, goimports %s, gopls %s, JupyterLab %s, ECharts %s\n",
		version, sourceDigest(source.Files, "."), runtime.Version(), runtime.GOOS, runtime.GOARCH,
		gonbVersion(), goimportsVersion, goplsVersion, jupyterLab, echarts.Version)
}
