package tnkit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/tnkit"
)

// logOf lists the rows of a network's log.
func logOf(net *tnkit.Network) string {
	log := tnkit.Must(net.Events())
	var rows []string
	for i := range log.Len() {
		e := log.At(i)
		rows = append(rows, fmt.Sprintf("%s %s>%s %g",
			log.Clock().Format(e.Start), net.Label(int(e.From)), net.Label(int(e.To)), e.Weight))
	}
	return strings.Join(rows, "; ")
}

func TestEventsFollowTheTransforms(t *testing.T) {
	const file = "t,u,v,w\n35,a,c,0\n12.5,c,b,3\n11,b,a,2\n27,b,a,1\n"
	net := tnkit.Must(tnkit.Read(strings.NewReader(file), tnkit.LoadOptions{Bin: "10"}))
	net = tnkit.Must(net.WithAttribute("team", []string{"x", "y", "y"}))
	for _, c := range []struct {
		net  *tnkit.Network
		want string
	}{
		{net, "11 b>a 2; 12.5 c>b 3; 27 b>a 1; 35 a>c 0"},
		{tnkit.Must(net.Between("20", "")), "27 b>a 1; 35 a>c 0"},
		{tnkit.Must(tnkit.Must(net.Window(0, 1)).Coarsen(3)), "11 b>a 2; 12.5 c>b 3"},
		{tnkit.Must(net.Subset("b", "a")), "11 b>a 2; 27 b>a 1"},
		{tnkit.Must(net.Where("team", "y")), "12.5 c>b 3"},
		{tnkit.Must(net.Group("team")), "11 y>x 2; 12.5 y>y 3; 27 y>x 1; 35 x>y 0"},
		{tnkit.Must(net.Binary().Symmetrised()), "11 a>b 1; 12.5 b>c 1; 27 a>b 1"},
		{tnkit.Must(tnkit.FromEvents(tnkit.Must(net.Events()), "100")), "11 b>a 2; 12.5 c>b 3; 27 b>a 1; 35 a>c 0"},
		{tnkit.View(net.Network), "10 b>a 2; 10 c>b 3; 20 b>a 1; 30 a>c 0"},
	} {
		if got := logOf(c.net); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestALargeFileHasItsOwnTimesAlsoFromTheCache(t *testing.T) {
	t.Setenv("TNKIT_CACHE", t.TempDir())
	path := filepath.Join(t.TempDir(), "links.csv")
	tnkit.Check(os.WriteFile(path, []byte("t,u,v\n"+strings.Repeat("5,1,2\n", 300_000)+"17,2,3\n"), 0o600))
	for range 2 {
		net := tnkit.Must(tnkit.Load(path, tnkit.LoadOptions{Bin: "10"}))
		if got := logOf(tnkit.Must(net.Window(1, 2))); got != "17 2>3 1" {
			t.Error(got)
		}
	}
}
