package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/tnkit"
)

// analysis makes cmd an analysis of a network. It adds the flags for reading and
// for reporting, and runs analyse on the network in the files.
func analysis[R tnkit.Result](cmd *cobra.Command, analyse func(*tnkit.Network) (R, error)) *input {
	cmd.GroupID, cmd.Args = analysisGroup, cobra.MinimumNArgs(1)
	in, out := addInput(cmd), addForms(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		net, err := in.network(cmd, paths)
		if err != nil {
			return err
		}
		if err := checkOutputs(cmd); err != nil {
			return err
		}
		result, err := analyse(net)
		if err != nil {
			return err
		}
		return out.emit(cmd, result)
	}
	return in
}

// forms holds the flags that say in which forms a result is reported.
type forms struct {
	json        bool
	html, table string
}

func addForms(cmd *cobra.Command) *forms {
	var f forms
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON object instead of the summary")
	outputFlag(cmd, &f.html, "html", "also write a self-contained report to `FILE`")
	outputFlag(cmd, &f.table, "table", "also write the main table to `FILE`, as .csv or .json")
	return &f
}

// outputFlag adds a flag that names a file to write.
func outputFlag(cmd *cobra.Command, path *string, name, usage string) {
	cmd.Flags().StringVar(path, name, "", usage)
	cmd.Flag(name).Annotations = map[string][]string{outputMark: nil}
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return checkOutputs(cmd) }
}

// outputMark is the annotation of a flag that names a file to write.
const outputMark = "output"

// checkOutputs refuses outputs that would replace each other, or an input that
// has been read so far.
func checkOutputs(cmd *cobra.Command) error {
	var paths []string
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if _, output := flag.Annotations[outputMark]; output {
			paths = append(paths, flag.Value.String())
		}
	})
	return atomicfile.Check(paths...)
}

func (f *forms) emit(cmd *cobra.Command, r tnkit.Result) error {
	var card display.Figure
	if !f.json || f.html != "" {
		if card = r.Card(); card.Err() != nil {
			return card.Err()
		}
	}
	var err error
	if f.json {
		err = json.NewEncoder(cmd.OutOrStdout()).Encode(r.JSON())
		if refusal, ok := errors.AsType[*json.MarshalerError](err); ok {
			err = refusal.Unwrap() // a part of the object was too large to make
		}
	} else {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), card)
	}
	if err == nil && f.table != "" {
		err = r.Table().Save(f.table)
	}
	if err != nil || f.html == "" {
		return err
	}
	var report display.Figure
	if whole, ok := r.(interface{ page() display.Figure }); ok {
		report = whole.page()
	} else {
		report = display.Outline(subjectOf(cmd), card, r.Figures()...)
	}
	return atomicfile.Write(f.html, func(w io.Writer) error { return report.Write(w, "html") })
}

// subjectOf names a command's files for the title of its report.
func subjectOf(cmd *cobra.Command) string {
	paths := cmd.Flags().Args()
	switch {
	case len(paths) == 0 || paths[0] == "-":
		return ""
	case len(paths) > 1:
		return fmt.Sprintf("%s and %d more", filepath.Base(paths[0]), len(paths)-1)
	}
	return filepath.Base(paths[0])
}
