package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"specgrid/sim/study"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "schema",
		Short: "Print a JSON Schema for study files, so that editors complete them",
		Long: `Print a JSON Schema for study files, so that editors complete them.

Editors that use the YAML language server find it by a comment in the study:
  # yaml-language-server: $schema=study.schema.json`,
		Example: "  specgrid schema > study.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			schema, err := study.JSONSchema()
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", schema)
			return err
		},
	})
}
