package tnkit_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/tnkit"
)

const contactsFile = `Contacts in February
time,source,target
2019-02-08 09:10,ann,bo
2019-02-08 09:40,bo,ann
2019-02-08 12:00,bo,cy
`

func ExampleRead() {
	net := tnkit.Must(tnkit.Read(strings.NewReader(contactsFile), tnkit.LoadOptions{Bin: "1h", Undirected: true}))
	fmt.Println(net.Card())
	// Output:
	// Undirected temporal network
	// The network has 3 nodes and 2 distinct links, in 4 snapshots of 1 hour.
	//   Nodes              3
	//   Snapshots          4 of 1 hour, 2 empty
	//   Span               2019-02-08 09:00 to 2019-02-08 13:00 UTC, end excluded
	//   Links              2 over all snapshots, 2 distinct, at most 1 in a snapshot
	//   Rows read          3
	//   Rows merged        1 (repeats of a link within a snapshot)
	//   Self-loop rows     0
	//   Lines skipped      1 of heading
	//   Headings           Contacts in February
	//   Times in the file  2019-02-08 09:10 to 2019-02-08 12:00
	//   Columns            time: time, source: source, target: target
	//   Weights            the number of rows
	//   Settings           Bin 1h; Undirected
}

func ExampleLazy() {
	stack := tnkit.Lazy(func() (*tnkit.Network, error) {
		fmt.Println("loading")
		return tnkit.Load("netio/testdata/float64.npy", tnkit.LoadOptions{})
	})
	fmt.Println("nothing is loaded yet")
	fmt.Println(stack().Nodes(), "nodes,", stack().Len(), "snapshots")
	// Output:
	// nothing is loaded yet
	// loading
	// 3 nodes, 2 snapshots
}

func TestASavedPartLoadsBack(t *testing.T) {
	net := tnkit.Must(tnkit.Read(strings.NewReader(contactsFile), tnkit.LoadOptions{Bin: "1h"}))
	part := tnkit.Must(tnkit.Must(tnkit.Must(net.Between("", "2019-02-08 12:00")).Symmetrised()).Coarsen(2)).Binary()
	if got := part.Card().String(); !strings.Contains(got, "2 of 2 hours, 1 empty") || strings.Contains(got, "Rows") {
		t.Errorf("the part's card:\n%s", got)
	}
	for name, equal := range map[string]bool{"part.csv": true, "part.npy": false} {
		path := filepath.Join(t.TempDir(), name)
		if err := part.Save(path); err != nil {
			t.Fatal(err)
		}
		again, err := tnkit.Load(path, tnkit.LoadOptions{Undirected: true})
		if err != nil || again.Equal(part.Network) != equal || again.Nodes() != 3 || again.Snapshot(0).At(1, 0) != 1 {
			t.Errorf("%s gave %v, %v", name, again, err)
		}
	}
}
