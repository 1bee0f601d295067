package main

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"specgrid/coordinator"
	"specgrid/internal/text"
	"specgrid/report"
	"specgrid/sim"
	"specgrid/sim/network"
	"specgrid/sim/study"
)

func init() {
	var asJSON bool
	command := &cobra.Command{
		Use:   "plan STUDY.yaml",
		Short: "Check a study, and print its cells and what it will cost",
		Long: "Check a study, and print its cells, spectra, core time, memory and disk.\n" +
			"The time comes from computing a few of its graphs on this machine. Nothing is written, and no command of the study is run.",
		Example: "  specgrid plan configs/paper-6.4.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			plan, err := loadPlan(cmd, args[0])
			if err != nil {
				return err
			}
			forecast, err := plan.Forecast(cmd.Context())
			if err != nil {
				return err
			}
			if asJSON {
				return printPlanJSON(cmd.OutOrStdout(), plan, forecast)
			}
			return printPlan(cmd.OutOrStdout(), plan, forecast)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	root.AddCommand(command)
}

// loadPlan reads a study file and the networks that it names.
func loadPlan(cmd *cobra.Command, path string) (*sim.Plan, error) {
	s, err := study.Load(path)
	if err != nil {
		return nil, badInput(err)
	}
	if s.Files != nil {
		// A pattern may also match what a run has written beside the networks.
		s.Files.Sources = slices.DeleteFunc(s.Files.Sources, func(file network.Source) bool {
			return coordinator.Used(filepath.Dir(file.Path)) && (coordinator.Wrote(file.Path) || report.Wrote(file.Path))
		})
	}
	if err := study.ReadNetworks(cmd.Context(), s); err != nil {
		return nil, badInput(printableError(err))
	}
	for _, cell := range s.Cells {
		if cell.Network != nil {
			tell(cell.Network.Name, cell.Network.Notes...)
		}
	}
	plan, err := sim.NewPlan(s)
	if err != nil {
		return nil, badInput(fmt.Errorf("%s: %w", path, err))
	}
	return plan, nil
}

func printPlan(out io.Writer, plan *sim.Plan, f sim.Forecast) error {
	const mostCells = 100
	s, w := plan.Study, tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s: %s study, seed %d\n\ncell\treplicates\treference points\tspectrum\n", text.Printable(s.Name), s.Kind, s.Seed)
	for _, cell := range plan.Cells[:min(mostCells, len(plan.Cells))] {
		fmt.Fprintf(w, "%s\t%d\t%d\t%s\n", text.Printable(cell.Label), cell.Limit(), len(cell.Needed()), cell.Row().Spectrum())
	}
	if len(plan.Cells) > mostCells {
		fmt.Fprintf(w, "and %d more\n", len(plan.Cells)-mostCells)
	}
	fmt.Fprintf(w, "\ncells\t%d\n", len(plan.Cells))
	fmt.Fprintf(w, "spectra\t%s (%s replicates, %s reference graphs at %s points, %s resamples)\n", humanize.Comma(f.Spectra()),
		humanize.Comma(f.Replicates), humanize.Comma(f.ReferenceGraphs), humanize.Comma(f.ReferencePoints), humanize.Comma(f.Resamples))
	fmt.Fprintf(w, "core-hours\t%.2g (%s seconds on one core of this machine)\n", f.CoreSeconds/3600, humanize.Comma(int64(f.CoreSeconds+1)))
	fmt.Fprintf(w, "memory\t%s a worker, and %s a thread\n", humanize.Bytes(uint64(f.SharedBytes)), humanize.Bytes(uint64(f.ThreadBytes)))
	fmt.Fprintf(w, "disk\t%s for the store\n", humanize.Bytes(uint64(f.DiskBytes)))
	if s.Precision > 0 {
		fmt.Fprintln(w, "These are upper bounds: a cell stops when its intervals are narrow enough.")
	}
	if len(s.Commands) > 0 {
		fmt.Fprintln(w, "The time leaves out the study's own commands.")
	}
	return w.Flush()
}

func printPlanJSON(out io.Writer, plan *sim.Plan, f sim.Forecast) error {
	var cells []map[string]any
	for _, cell := range plan.Cells {
		cells = append(cells, map[string]any{
			"model": cell.Row().Model, "n": cell.N, "parameters": cell.Parameters, "replicates": cell.Limit(),
			"reference_points": len(cell.Needed()), "spectrum": cell.Row().Spectrum(),
		})
	}
	s := plan.Study
	return json.NewEncoder(out).Encode(map[string]any{
		"name": s.Name, "kind": s.Kind, "seed": s.Seed, "criteria": s.Criteria, "cells": cells, "spectra": f.Spectra(),
		"replicates": f.Replicates, "reference_points": f.ReferencePoints, "reference_graphs": f.ReferenceGraphs, "resamples": f.Resamples,
		"core_hours": f.CoreSeconds / 3600, "worker_bytes": f.SharedBytes, "thread_bytes": f.ThreadBytes, "disk_bytes": f.DiskBytes,
	})
}
