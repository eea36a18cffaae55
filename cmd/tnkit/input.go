package main

import (
	"fmt"
	_ "time/tzdata" // --tz works on machines without a zone database

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/tnkit"
)

// input holds the flags that say how to read a network.
type input struct{ options tnkit.LoadOptions }

func addInput(cmd *cobra.Command) *input {
	// Columns of regions are no business of a command that does not ask for them.
	in := &input{tnkit.LoadOptions{SourceRegion: "-", TargetRegion: "-"}}
	o, flags := &in.options, cmd.Flags()
	flags.StringVar(&o.Columns, "columns", "", "`ROLES` of the columns by position, such as time,source,target; also weight, and - to skip")
	flags.StringVar(&o.Layout, "layout", "", "`NAME` of a known layout: sociopatterns, snap or konect")
	flags.StringVar(&o.Source, "source", "", "`NAME` of the source column; usual names are found unaided")
	flags.StringVar(&o.Target, "target", "", "`NAME` of the target column")
	flags.StringVar(&o.Time, "time", "", "`NAME` of the time column")
	flags.StringVar(&o.Weight, "weight", "", "`NAME` of the weight column, or - to count rows")
	flags.StringVar(&o.Bin, "bin", "", "`WIDTH` of a snapshot: 20s, 15m, 1h, 1d, 1w, 1mo, or a bare number in the file's unit")
	flags.StringVar(&o.Start, "start", "", "first `TIME` to keep, at which the first bin begins")
	flags.StringVar(&o.End, "end", "", "first `TIME` to leave out")
	flags.StringVar(&o.TimeUnit, "time-unit", "", "`UNIT` of times that are numbers: s (the default), ms, us, ns, m, h, d, w or excel")
	flags.StringVar(&o.Zone, "tz", "", "time `ZONE` of the calendar and of times that name none (default UTC)")
	flags.StringVar(&o.DateOrder, "date-order", "", "`ORDER` in dates such as 03/04/2019: dmy, mdy or ymd")
	flags.BoolVar(&o.Undirected, "undirected", false, "take (u, v) and (v, u) as one link")
	flags.BoolVar(&o.Binary, "binary", false, "give weight 1 to every link in a bin, instead of adding weights up")
	flags.StringVar(&o.Nodes, "nodes", "", "`FILE` with a row of attributes for each node")
	flags.StringVar(&o.NodeColumns, "node-columns", "", "`NAMES` for the columns of --nodes, such as id,class,gender")
	flags.StringVar(&o.Comments, "comments", "", "`RULE` for lines that begin with # or % and read as links: skip, or none to keep them")
	addTextFlags(cmd, &o.Separator, &o.Decimal, &o.Encoding)
	return in
}

// addTextFlags adds the flags that every reader of a table has.
func addTextFlags(cmd *cobra.Command, separator, decimal, encoding *string) {
	cmd.Flags().StringVar(separator, "separator", "", "`CHARACTER` between fields, or tab or space; found unaided")
	cmd.Flags().StringVar(decimal, "decimal", "", "decimal `MARK`, . or , where the file leaves it open")
	cmd.Flags().StringVar(encoding, "encoding", "", "`NAME` such as windows-1252, for text that is not UTF-8 or UTF-16")
}

// addRegions adds the flags that give the nodes their regions.
func (in *input) addRegions(cmd *cobra.Command) {
	o, flags := &in.options, cmd.Flags()
	flags.StringVar(&o.SourceRegion, "source-region", "", "`NAME` of the column with the source's region; usual names are found unaided")
	flags.StringVar(&o.TargetRegion, "target-region", "", "`NAME` of the column with the target's region")
	flags.StringVar(&o.Regions, "regions", "", "`FILE` with a table of node and region")
}

// load reads the network in a file, or for "-" on standard input. Doubts about
// the file go to standard error, since an analysis's card does not repeat them.
func (in *input) load(cmd *cobra.Command, path string) (*tnkit.Network, error) {
	net, err := in.read(cmd, path)
	if err != nil {
		return nil, err
	}
	caution(cmd, net.Report.Doubts)
	return net, nil
}

func caution(cmd *cobra.Command, doubts []string) {
	for _, doubt := range doubts {
		fmt.Fprintln(cmd.ErrOrStderr(), "Caution:", doubt)
	}
}

func (in *input) read(cmd *cobra.Command, path string) (*tnkit.Network, error) {
	if path == "-" {
		return tnkit.Read(cmd.InOrStdin(), in.options)
	}
	return tnkit.Load(path, in.options)
}

// network reads the network in the files that a command was given.
func (in *input) network(cmd *cobra.Command, paths []string) (*tnkit.Network, error) {
	if len(paths) > 1 {
		return nil, fmt.Errorf("one file is read, not %d", len(paths))
	}
	return in.read(cmd, paths[0])
}
