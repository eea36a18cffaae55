package kernel

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/imports"

	"github.com/tnkit/tnkit/internal/testutil"
)

var (
	goBlock    = regexp.MustCompile("(?ms)^```go\n(.*?)^```$")
	importLine = regexp.MustCompile(`(?m)^import .*"$`)
)

// program joins the Go blocks of a page as the kernel joins cells: what stands
// above %% is declared for the whole page, and what follows it is a body.
func program(name, page string) string {
	var source strings.Builder
	for _, at := range goBlock.FindAllStringSubmatchIndex(page, -1) {
		block, line := page[at[2]:at[3]], 1+strings.Count(page[:at[2]], "\n")
		if declarations, body, ok := strings.Cut("\n"+block, "\n%%\n"); ok {
			block = declarations + "\nfunc _() {\n" + body + "}\n"
			line--
		}
		fmt.Fprintf(&source, "\n//line %s:%d\n%s", name, line, block)
	}
	imports := strings.Join(importLine.FindAllString(source.String(), -1), "\n")
	return imports + importLine.ReplaceAllString(source.String(), "")
}

// The manual's code must compile with the imports that a cell gets unasked.
func TestTheManualCompiles(t *testing.T) {
	root, dir := testutil.Root(t), t.TempDir()
	pages := append(testutil.Must(filepath.Glob(filepath.Join(root, "docs", "*.md"))), filepath.Join(root, "README.md"))
	for _, page := range pages {
		source := program(page, string(testutil.Must(os.ReadFile(page))))
		if source == "" {
			continue
		}
		file := filepath.Join(dir, filepath.Base(page)+".go")
		complete, err := imports.Process(file, []byte(addImports("package cells\n"+source, "", knownPackages(root))),
			nil)
		if err == nil {
			err = os.WriteFile(file, complete, 0o666)
		}
		if err != nil {
			t.Errorf("%s: %v", filepath.Base(page), err)
			continue
		}
		build := exec.Command("go", "build", file)
		build.Dir = root
		if printed, err := build.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", filepath.Base(page), err, printed)
		}
	}
}
