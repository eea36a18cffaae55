package source

import (
	"cmp"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

const module = "github.com/tnkit/tnkit/"

// dependencies returns all that each package links, with the module's own packages
// named by their folders.
func dependencies(t *testing.T, flags ...string) map[string][]string {
	t.Helper()
	args := append([]string{"list", "-f", `{{.ImportPath}} {{join .Deps " "}}`}, flags...)
	listing := string(testutil.Must(exec.Command("go", append(args, "./...")...).Output()))
	packages := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(listing, module, "./")) {
		if names := strings.Fields(line); strings.HasPrefix(names[0], "./") {
			packages[names[0]] = names[1:]
		}
	}
	return packages
}

// importRules are those of docs/architecture.md. No package that matches from may
// depend, directly or not, on one that matches on.
var importRules = []struct{ rule, from, except, on, allowed string }{
	{
		rule: "the internal packages know nothing of networks or figures",
		from: `^\./internal/`, except: `^\./internal/lab/offered$`, on: `^\./(tnkit|display|generators)\b`,
	},
	{
		rule: "display knows nothing of networks",
		from: `^\./display\b`, on: `^\./(tnkit|generators)\b`,
	},
	{
		rule: "methods and generators know nothing of figures or of the kernel",
		from: `^\./(tnkit/|generators)`, except: `^\./tnkit/datasets$`,
		on: `^\./(tnkit$|display|internal/lab)|gonb|gonum\.org/v1/plot|go-echarts`,
	},
	{
		rule: "methods know nothing of files",
		from: `^\./(tnkit/|generators)`, except: `^\./tnkit/(datasets|netio)$`,
		on: `^\./(tnkit/netio|internal/formats)`,
	},
	{
		rule: "the data types know no method",
		from: `^\./tnkit/(temporal|events|doubt)$`, on: `^\./tnkit/`,
		allowed: `^\./tnkit/(temporal|doubt|internal/binning)$`,
	},
	{
		rule: "what is slow to link stays out of the cells",
		from: `^\./(tnkit|display|generators)$`, on: `^net/http$|excelize|parquet-go/parquet-go$|go-echarts/v2/charts$`,
	},
}

func TestImportsRunOneWay(t *testing.T) {
	packages := dependencies(t, "-tags", "tnkit_cell")
	for _, r := range importRules {
		from, on := matcher(r.from, r.except), matcher(r.on, r.allowed)
		covered := 0
		for name, deps := range packages {
			if !from(name) {
				continue
			}
			covered++
			if i := slices.IndexFunc(deps, on); i >= 0 {
				t.Errorf("%s depends on %s, but %s", name, deps[i], r.rule)
			}
		}
		if covered == 0 {
			t.Errorf("no package falls under the rule that %s", r.rule)
		}
	}
}

// matcher tests for names that match a pattern and not the exception, if there is one.
func matcher(pattern, exception string) func(string) bool {
	yes, no := regexp.MustCompile(pattern), regexp.MustCompile(cmp.Or(exception, "^$"))
	return func(name string) bool { return yes.MatchString(name) && !no.MatchString(name) }
}

// The table of folders names a package in the row of its own folder or of one above it.
func TestTheArchitectureNamesEveryPackage(t *testing.T) {
	named := map[string]bool{}
	quoted := regexp.MustCompile("`([\\w/]+)`")
	for row := range strings.Lines(string(testutil.Must(os.ReadFile("docs/architecture.md")))) {
		names := quoted.FindAllStringSubmatch(row, -1)
		for _, name := range names {
			if strings.HasPrefix(row, "| `") {
				named[path.Clean(name[1])], named[path.Join(names[0][1], name[1])] = true, true
			}
		}
	}
	for name := range dependencies(t) {
		if !named[path.Clean(name)] {
			t.Errorf("docs/architecture.md does not name %s", name)
		}
	}
}
