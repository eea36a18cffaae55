package main

import (
	"errors"
	"slices"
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
	addOptions(cmd, []optionFlag{
		{&o.Columns, "columns", "`ROLES` by position, such as time,source,target; also weight, until, and - to skip"},
		{&o.Layout, "layout", "`NAME` of a known layout: sociopatterns, snap or konect"},
		{&o.Sheet, "sheet", "`NAME` of the sheet in a workbook"},
		{&o.Source, "source", "`NAME` of the source column; usual names are found unaided"},
		{&o.Target, "target", "`NAME` of the target column"},
		{&o.Time, "time", "`NAME` of the time column"},
		{&o.Until, "until", "`COLUMN` with the end of links that last"},
		{&o.Duration, "duration", "`COLUMN` with the length of links that last"},
		{&o.Weight, "weight", "`NAME` of the weight column, or - to count rows"},
		{&o.Bin, "bin", "`WIDTH` of a snapshot: 20s, 15m, 1h, 1d, 1w, 1mo, or a bare number in the file's unit"},
		{&o.Start, "start", "first `TIME` to keep, at which the first bin begins"},
		{&o.End, "end", "first `TIME` to leave out"},
		{&o.TimeUnit, "time-unit", "`UNIT` of numeric times: s (the default), ms, us, ns, m, h, d, w or excel"},
		{&o.Origin, "origin", "`DATE` of time 0, for times that count from the start of a study"},
		{&o.Zone, "tz", "time `ZONE` of the calendar and of times that name none (default UTC)"},
		{&o.DateOrder, "date-order", "`ORDER` in dates such as 03/04/2019: dmy, mdy or ymd"},
		{&o.Nodes, "nodes", "`FILE` with a row of attributes for each node"},
		{&o.NodeColumns, "node-columns", "`NAMES` for the columns of --nodes, such as id,class,gender"},
		{&o.NodeSheet, "node-sheet", "`NAME` of the sheet of --nodes or --regions in a workbook"},
		{&o.Comments, "comments", "`RULE` for links that begin with # or %: skip, or none to keep them"},
	})
	flags.StringArrayVar(&o.Where, "where", nil,
		"keep the rows that meet a `CONDITION` such as 'rssi>=-80'; may be repeated")
	flags.BoolVar(&o.Undirected, "undirected", false, "take (u, v) and (v, u) as one link")
	flags.BoolVar(&o.Binary, "binary", false, "give weight 1 to every link in a bin, instead of adding weights up")
	addTextFlags(cmd, &o.Separator, &o.Decimal, &o.Encoding)
	return in
}

// optionFlag is a flag that sets an option of text.
type optionFlag struct {
	value       *string
	name, usage string
}

func addOptions(cmd *cobra.Command, flags []optionFlag) {
	for _, flag := range flags {
		cmd.Flags().StringVar(flag.value, flag.name, "", flag.usage)
	}
}

// addTextFlags adds the flags that every reader of a table has.
func addTextFlags(cmd *cobra.Command, separator, decimal, encoding *string) {
	addOptions(cmd, []optionFlag{
		{separator, "separator", "`CHARACTER` between fields, or tab or space; found unaided"},
		{decimal, "decimal", "decimal `MARK`, . or , where the file leaves it open"},
		{encoding, "encoding", "`NAME` such as windows-1252, for text that is not UTF-8 or UTF-16"},
	})
}

// addRegions adds the flags that give the nodes their regions.
func (in *input) addRegions(cmd *cobra.Command) {
	o := &in.options
	addOptions(cmd, []optionFlag{
		{&o.SourceRegion, "source-region", "`NAME` of the column with the source's region, if it is no usual one"},
		{&o.TargetRegion, "target-region", "`NAME` of the column with the target's region"},
		{&o.Regions, "regions", "`FILE` with a table of node and region"},
	})
}

// network reads the network in the files that a command was given, or for "-" on
// standard input.
func (in *input) network(cmd *cobra.Command, paths []string) (*tnkit.Network, error) {
	switch {
	case !slices.Contains(paths, "-"):
		return tnkit.LoadFiles(paths, in.options)
	case len(paths) > 1:
		return nil, errors.New("standard input is read alone, and not with other files")
	}
	return tnkit.Read(cmd.InOrStdin(), in.options)
}
