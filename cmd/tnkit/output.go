package main

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/text/jsonvalue"
)

// output holds the flags that say in which forms an analysis reports.
type output struct {
	json bool
	html string
}

func addOutputFlags(cmd *cobra.Command) *output {
	var o output
	cmd.Flags().BoolVar(&o.json, "json", false, "print one JSON object instead of the summary")
	cmd.Flags().StringVar(&o.html, "html", "", "also write a self-contained report to `FILE`")
	return &o
}

// results are the forms of an analysis. Only those asked for are made.
type results struct {
	// card is printed as text, and opens the report.
	card func() display.Figure
	// more are the figures that follow the card in the report. It may be nil.
	more func() []display.Figure
	// object is printed for --json, through [jsonvalue.Of].
	object func() map[string]any
}

func (o *output) emit(cmd *cobra.Command, r results) error {
	var card display.Figure
	if !o.json || o.html != "" {
		if card = r.card(); card.Err() != nil {
			return card.Err()
		}
	}
	var err error
	if o.json {
		err = json.NewEncoder(cmd.OutOrStdout()).Encode(jsonvalue.Of(r.object()))
	} else {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), card)
	}
	if err != nil || o.html == "" {
		return err
	}
	report := []display.Figure{card}
	if r.more != nil {
		report = append(report, r.more()...)
	}
	return atomicfile.Write(o.html, func(w io.Writer) error { return display.Column(report...).Write(w, "html") })
}
