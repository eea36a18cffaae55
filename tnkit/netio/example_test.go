package netio_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/tnkit/tnkit/tnkit/netio"
)

func ExampleRead() {
	const file = `Date;From;To;Weight
28/02/2019;ann;bo;1,5
01/03/2019;bo;ann;2
04/03/2019;bo;cy;1
`
	net, report, err := netio.Read(
		context.Background(),
		strings.NewReader(file),
		netio.Options{Bin: "1w", Undirected: true},
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(net)
	fmt.Println("week of", net.Axis().Label(0), "has weight", net.Snapshot(0).At(0, 1))
	fmt.Println(report.Rows, "rows,", report.Merged, "merged")
	// Output:
	// undirected temporal network: 3 nodes, 2 snapshots of 1 week, 2 distinct links
	// week of 2019-02-25 has weight 3.5
	// 3 rows, 1 merged
}

func ExampleLoad() {
	net, _, err := netio.Load(context.Background(), "testdata/float64.npy", netio.Options{Bin: "1h"})
	fmt.Println(net, err)
	// Output: directed temporal network: 3 nodes, 2 snapshots of 1 hour, 9 distinct links <nil>
}

func ExampleWrite() {
	net, _, err := netio.Read(
		context.Background(),
		strings.NewReader("20 a b\n7300 b a\n"),
		netio.Options{Layout: "sociopatterns", Bin: "1h"},
	)
	if err == nil {
		err = netio.Write(os.Stdout, net)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// # tnkit network 1
	// # directed false
	// # snapshots 3
	// # rows 2
	// # axis 0 1 hour
	// # node a
	// # node b
	// snapshot,time,source,target,weight
	// 0,0,a,b,1
	// 2,2,a,b,1
}

func ExampleReadSeries() {
	series, err := netio.ReadSeries(
		strings.NewReader("day,level\n2019-02-08,0.5\n2019-02-09,0.25\n"),
		netio.SeriesOptions{},
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(series.Names, series.Columns)
	// Output: [level] [[0.5 0.25]]
}
