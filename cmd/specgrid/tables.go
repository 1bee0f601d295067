package main

import (
	"bytes"
	"encoding/json"

	"github.com/spf13/cobra"

	"specgrid/report"
)

// The Python and R packages learn each table's name and column types here. `tables DIR` describes the CSV files of a
// folder. --frames turns what a command prints with --json into tables, in the same process.
func init() {
	root.AddCommand(&cobra.Command{
		Use: "tables DIR", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			tables, err := report.Describe(args[0])
			if err != nil {
				return badInput(err)
			}
			return json.NewEncoder(cmd.OutOrStdout()).Encode(tables)
		},
	})

	var printed *bytes.Buffer
	root.PersistentFlags().BoolFunc("frames", "", func(string) error {
		printed = new(bytes.Buffer)
		root.SetOut(printed)
		return nil
	})
	root.PersistentFlags().Lookup("frames").Hidden = true
	root.PersistentPostRunE = func(*cobra.Command, []string) error {
		if printed == nil {
			return nil
		}
		root.SetOut(nil)
		// `fit --summary` prints its text after an empty line.
		lines, text, _ := bytes.Cut(printed.Bytes(), []byte("\n\n"))
		frames, err := report.Frames(lines)
		if err != nil {
			return err
		}
		return json.NewEncoder(root.OutOrStdout()).Encode(map[string]any{"frames": frames, "text": string(text)})
	}
}
