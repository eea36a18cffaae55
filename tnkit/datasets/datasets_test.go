package datasets

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tnkit/tnkit/internal/lab/cellenv"
	"github.com/tnkit/tnkit/internal/system/cache"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit"
)

var published = map[string]string{"/links": "20 1 2\n3620 2 1\n", "/nodes": "1\tA\n2\tB\n"}

// serve returns a small collection on a local server, and its count of requests.
func serve(t *testing.T, handler http.HandlerFunc) (collection, *atomic.Int32) {
	t.Setenv(cache.Env, t.TempDir())
	t.Setenv(dataEnv, "")
	requests := new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	named := func(name string) file {
		return file{name, fmt.Sprintf("%x", sha256.Sum256([]byte(published["/"+name])))}
	}
	return collection{
		address: server.URL + "/",
		links:   named("links"),
		nodes:   named("nodes"),
		columns: "id,team",
		credit:  "by us",
	}, requests
}

func honest(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, published[r.URL.Path]) }

func TestDownloadsOnceAndMendsItsCopy(t *testing.T) {
	c, requests := serve(t, honest)
	for i, want := range []int32{2, 2, 3} {
		net, err := c.load(tnkit.LoadOptions{})
		if err != nil || net.Len() != 2 || net.Directed() || net.Attributes()[0] != "team" || requests.Load() != want ||
			!strings.Contains(net.Card().String(), "by us") {
			t.Fatalf("load %d: %v, %v after %d requests", i, net, err, requests.Load())
		}
		if i == 1 {
			testutil.Must(0, os.Truncate(filepath.Join(os.Getenv(cache.Env), "datasets", "links"), 7))
		}
	}
}

func TestAFailedDownloadLeavesNothing(t *testing.T) {
	for phrase, handler := range map[string]http.HandlerFunc{
		"404":     http.NotFound,
		"SHA-256": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Please log in</html>") },
		"EOF": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length",
				"999")
			honest(w, r)
		},
	} {
		c, _ := serve(t, handler)
		_, err := c.load(tnkit.LoadOptions{})
		if !errors.Is(err, cellenv.ErrUnavailable) || !strings.Contains(err.Error(), phrase) ||
			!strings.Contains(err.Error(), dataEnv) {
			t.Errorf("%s: %v", phrase, err)
		}
		if left := testutil.Must(os.ReadDir(testutil.Must(cache.Dir("datasets")))); len(left) > 0 {
			t.Errorf("%s left %v", phrase, left)
		}
	}
}

func TestAWrongLocalFileIsAnError(t *testing.T) {
	c, requests := serve(t, honest)
	t.Setenv(dataEnv, t.TempDir())
	testutil.Must(0, os.WriteFile(filepath.Join(os.Getenv(dataEnv), "links"), []byte("20 1 2\n"), 0o600))
	if _, err := c.load(
		tnkit.LoadOptions{},
	); err == nil || errors.Is(err, cellenv.ErrUnavailable) ||
		requests.Load() != 0 {
		t.Errorf("%v after %d requests", err, requests.Load())
	}
}

func TestWorkplaceFromALocalFolder(t *testing.T) {
	local, requests := serve(t, http.NotFound)
	defer func(address string) { workplace.address = address }(workplace.address)
	workplace.address = local.address
	folder := filepath.Dir(testutil.Data(t, "sociopatterns/"+workplace.links.name))
	for _, dir := range []string{folder, filepath.Dir(folder)} {
		t.Setenv(dataEnv, dir)
		net, err := Workplace(tnkit.LoadOptions{})
		if err != nil || net.Nodes() != 217 || net.Len() != 276 || net.Report.Edges != 11916 ||
			net.Attributes()[0] != "department" ||
			requests.Load() != 0 {
			t.Errorf("%s: %v, %v", dir, net, err)
		}
	}
}

func TestWorkplace2013HasDates(t *testing.T) {
	local, _ := serve(t, http.NotFound)
	defer func(address string) { workplace2013.address = address }(workplace2013.address)
	workplace2013.address = local.address
	t.Setenv(dataEnv, filepath.Dir(testutil.Data(t, "sociopatterns/"+workplace2013.links.name)))
	net, err := Workplace2013(tnkit.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	start := net.Axis().Label(0)
	if net.Nodes() != 92 || net.Len() != 275 || net.Report.Edges != 2164 || start != "2013-06-24 08:00" {
		t.Errorf("%v from %s", net, start)
	}
}
