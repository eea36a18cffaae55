package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/internal/lab"
	"github.com/tnkit/tnkit/internal/lab/nbrun"
)

func init() { commands = append(commands, newDoctorCommand) }

func newDoctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		GroupID: notebookGroup,
		Short:   "Check the set-up, try a cell, and explain what is broken",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := lab.Open(cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			broken := func(f lab.Finding) bool { return f.Problem != nil }
			findings := home.Examine(cmd.Context())
			if !slices.ContainsFunc(findings, broken) {
				findings = append(findings, lab.Finding{
					Subject: "a trial cell", Detail: "it compiled and ran on the kernel",
					Problem: withSetup(cmd, lab.Needs{Jupyter: true}, nbrun.Try),
				})
			}
			for _, f := range findings {
				if broken(f) {
					fmt.Fprintf(cmd.OutOrStdout(), "PROBLEM  %s: %v\n", f.Subject, f.Problem)
				} else {
					fmt.Fprintf(cmd.OutOrStdout(), "ok       %s: %s\n", f.Subject, f.Detail)
				}
			}
			if slices.ContainsFunc(findings, broken) {
				return errors.New("the set-up is not in order")
			}
			return nil
		},
	}
}
