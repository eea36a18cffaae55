package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

func TestClusterFindsTwelveBlocks(t *testing.T) {
	table := filepath.Join(t.TempDir(), "groups.csv")
	out, err := execute(t, "cluster", "testdata/twelve-blocks.csv", "--json", "--table", table)
	var got struct {
		Nodes []struct {
			Node  string
			Group int
		}
		Clusters   int
		Modularity float64
	}
	if err != nil || json.Unmarshal([]byte(out), &got) != nil {
		t.Fatalf("error %v, output %q", err, out)
	}
	// The nodes are numbered block by block.
	groups := make([]int, len(got.Nodes))
	for _, node := range got.Nodes {
		groups[testutil.Must(strconv.Atoi(node.Node))] = node.Group
	}
	if runs := slices.Compact(groups); len(runs) != 12 || slices.Max(runs) != 12 || got.Clusters != 12 {
		t.Errorf("%d clusters, in the order %v", got.Clusters, runs)
	}
	if lines := strings.Count(string(testutil.Must(os.ReadFile(table))), "\n"); lines != len(got.Nodes)+1 {
		t.Errorf("the table has %d lines for %d nodes", lines, len(got.Nodes))
	}
}

func TestClusterOfTwoTriangles(t *testing.T) {
	const links = "time,source,target,weight\n0,a,b,1\n0,b,c,1\n1,c,a,1\n1,c,d,1\n2,d,e,1\n2,e,f,1\n2,f,d,1\n2,f,f,9\n"
	out, err := execute(t, "cluster", seriesFile(t, links))
	// Six of seven links lie within two equal groups: 6/7 − 1/2.
	if err != nil || !strings.Contains(out, "0.3571") || !strings.Contains(out, "gathered in one place") {
		t.Errorf("error %v, output %s", err, out)
	}
	_, err = execute(t, "cluster", seriesFile(t, links+"2,a,f,-3\n"))
	if err == nil || !strings.Contains(err.Error(), `"a" to "f"`) {
		t.Errorf("a negative link: %v", err)
	}
}
