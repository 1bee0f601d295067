package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"specgrid/coordinator"
	"specgrid/internal/text"
	"specgrid/report"
	"specgrid/sim"
	"specgrid/sim/table"
	"specgrid/spectral/graph/format"
)

type replayFlags struct {
	replicate, graph                 string
	reference, asJSON, allowCommands bool
}

func init() {
	var flags replayFlags
	command := &cobra.Command{
		Use:   "replay DIR [MODEL] [NAME=VALUE...] --replicate R",
		Short: "Compute one replicate of a run again, with its graph",
		Long: "Compute one replicate of a run again, and compare it with the stored result.\n" +
			"Name its cell by as many of the model, n=… and its parameters as set it apart, or by a network's name.\n" +
			"Add statistic=NAME for one of the study's statistics.",
		Example: "  specgrid replay results/quick er n=50 --replicate 7 --graph er.mtx",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			stored, err := openResults(args[0])
			if err != nil {
				return err
			}
			return errors.Join(flags.replay(cmd, stored, args[1:]), stored.Close())
		},
	}
	command.Flags().StringVar(&flags.replicate, "replicate", "0", "`number` of the replicate, from 0")
	command.Flags().StringVar(&flags.graph, "graph", "", "write the graph to this new `file`, in Matrix Market format")
	command.Flags().BoolVar(&flags.reference, "reference", false, "replay a reference graph")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print one JSON object, with the eigenvalues and edges")
	command.Flags().BoolVar(&flags.allowCommands, "allow-commands", false, "run the commands of the study's own models and statistics")
	root.AddCommand(command)
}

// replayArgs returns the arguments, after the folder, with which `specgrid replay` repeats one graph.
func replayArgs(s *sim.Series, index int) []string {
	args := []string{"--replicate", strconv.Itoa(index)}
	if s.Reference {
		args = append(args, "--reference")
	}
	if s.Source.Model == nil {
		return append(args, "--", s.Label)
	}
	return append(strings.Fields(s.Label), args...)
}

// replayed is what the command prints.
type replayed struct {
	*sim.Replayed
	series  *sim.Series
	index   int
	columns []string
	rows    []table.Row
	// stored is "same", "different" or "absent".
	stored string
}

func (f replayFlags) replay(cmd *cobra.Command, stored *coordinator.Stored, words []string) error {
	run := stored.Snapshot()
	series, err := run.Plan.Named(words, f.reference)
	if err != nil {
		return badInput(err)
	}
	index, err := wholeFlag("replicate", f.replicate, 0, uint64(series.Limit()-1))
	if err != nil {
		return badInput(err)
	}
	engine, err := sim.NewEngine(run.Plan, sim.EngineOptions{AllowCommands: f.allowCommands})
	if err != nil {
		return badInput(err)
	}
	r := replayed{series: series, index: int(index), stored: "absent"}
	r.Replayed, err = engine.Replay(cmd.Context(), series, r.index, runtime.GOMAXPROCS(0), stored.Inputs())
	if err = errors.Join(err, engine.Close()); err != nil {
		return err
	}
	if series.Explain != nil && r.Result.Failure == "" {
		r.columns, r.rows = series.Explain(r.Result.Values)
	}
	err = run.Results.Scan(series.Key, r.index+1, func(index int, result sim.Result) error {
		if index == r.index {
			r.stored = "different"
			if result.Matches(r.Result) {
				r.stored = "same"
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if r.Result.Failure != "" && r.Graph == nil {
		return fmt.Errorf("%s, replicate %d, failed: %s", text.Printable(series.Label), r.index, text.Printable(r.Result.Failure))
	}
	if r.Graph == nil {
		return badInput(fmt.Errorf("%s is computed from other results, and has no graph to replay; name a network or a model", text.Printable(series.Label)))
	}
	if f.graph != "" {
		file, err := os.OpenFile(f.graph, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return badInput(err)
		}
		if err := errors.Join(format.WriteMatrixMarket(file, r.Graph), file.Close()); err != nil {
			return err
		}
	}
	if f.asJSON {
		err = r.printJSON(cmd.OutOrStdout())
	} else {
		err = r.print(cmd.OutOrStdout())
	}
	if r.Result.Failure != "" {
		err = errors.Join(err, errors.New(text.Printable(r.Result.Failure)))
	}
	return err
}

func (r replayed) print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s, replicate %d: %d vertices, %d edges", text.Printable(r.series.Label), r.index, r.Graph.N, len(r.Graph.Edges))
	if len(r.Spectrum) > 0 {
		fmt.Fprintf(w, ", %s eigenvalues from %.6g to %.6g", r.series.Row().Spectrum(), slices.Min(r.Spectrum), slices.Max(r.Spectrum))
	}
	fmt.Fprintln(w)
	if len(r.rows) > 0 {
		fmt.Fprintln(w, strings.Join(r.columns, "\t"))
	}
	for _, row := range r.rows {
		var fields []string
		for _, v := range row {
			if fields = append(fields, text.Printable(v.Text)); v.Type != table.Text {
				fields[len(fields)-1] = strings.TrimPrefix(fmt.Sprintf("%.8g", v.Number), "NaN")
			}
		}
		fmt.Fprintln(w, strings.Join(fields, "\t"))
	}
	fmt.Fprintln(w, map[string]string{
		"same": "The stored result is the same.", "different": "The stored result is different.", "absent": "No result is stored for it yet.",
	}[r.stored])
	return w.Flush()
}

func (r replayed) printJSON(out io.Writer) error {
	fits, edges := []map[string]any{}, make([][2]int32, len(r.Graph.Edges))
	for _, row := range r.rows {
		fit := map[string]any{}
		for i, v := range row {
			if value := report.JSONValue(v); value != nil && value != "" {
				fit[r.columns[i]] = value
			}
		}
		fits = append(fits, fit)
	}
	for i, e := range r.Graph.Edges {
		edges[i] = [2]int32{e.U, e.V}
	}
	return json.NewEncoder(out).Encode(map[string]any{
		"model": r.series.Row().Model, "n": r.series.N, "parameters": r.series.Parameters, "replicate": r.index, "fits": fits,
		"stored": r.stored, "spectrum": r.series.Row().Spectrum(), "eigenvalues": r.Spectrum, "edge_list": edges,
	})
}
