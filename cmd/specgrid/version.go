package main

import (
	"encoding/json"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// packageInterface numbers the flags and outputs that the packages in bindings rely on. The R package refuses a
// binary with another number, so it goes up with each change that would break them.
const packageInterface = 2

// version names this build. A release sets it with -ldflags "-X main.version=v1.2.3".
var version string

func init() {
	if version == "" {
		version = "(devel)"
		if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
			version = info.Main.Version
		}
	}
	root.Version = version
	root.AddCommand(&cobra.Command{
		Use: "interface", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]any{"version": version, "interface": packageInterface})
		},
	})
}
