package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// onceFlag refuses a second value, which would silently replace the first.
type onceFlag struct {
	pflag.Value
	first *string
}

func (f *onceFlag) Set(text string) error {
	if f.first != nil && *f.first != text {
		return fmt.Errorf("it takes one value, and already has %q", *f.first)
	}
	f.first = &text
	return f.Value.Set(text)
}

// refuseRepeats makes each of the commands' flags that takes one value refuse a second.
func refuseRepeats(commands []*cobra.Command) {
	for _, cmd := range commands {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			_, isList := flag.Value.(pflag.SliceValue)
			if key, ok := flag.Value.(*keyFlag); ok {
				isList = key.addsToList()
			}
			// A switch has no value to lose.
			if !isList && flag.NoOptDefVal == "" {
				flag.Value = &onceFlag{Value: flag.Value}
			}
		})
	}
}
