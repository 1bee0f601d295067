package main

import (
	"bytes"
	"encoding/gob"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"specgrid/report"
	"specgrid/sim/kind/spectra"
	"specgrid/sim/table"
)

// plotFiles are the files that get the one figure of a command.
type plotFiles struct {
	paths []string
	// undrawn gets the figure's data. Drawing takes longer than most spectra do, so the Python and R packages keep this
	// file, and pass it to the command draw once the figure is wanted.
	undrawn string
}

func (p *plotFiles) register(cmd *cobra.Command, what string) {
	cmd.Flags().StringArrayVar(&p.paths, "plot", nil, "Draws "+what+" into this `file`, ending in .svg or .pdf. It may be repeated.")
	cmd.Flags().StringVar(&p.undrawn, "undrawn", "", "")
	cmd.Flags().Lookup("undrawn").Hidden = true
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		p.paths = slices.DeleteFunc(p.paths, func(path string) bool { return path == "" })
		for _, path := range p.paths {
			err = errors.Join(err, report.CheckPlot(path))
		}
		return badInput(err)
	}
}

// figureData holds a figure, or the spectra whose densities it shows, which take far less room.
type figureData struct {
	Figure  table.Figure
	Spectra []spectra.Spectrum
}

func (p plotFiles) write(f figureData) (err error) {
	if len(p.paths) > 0 && f.Spectra != nil {
		f = figureData{Figure: spectra.DensityFigure(f.Spectra)}
	}
	for _, path := range p.paths {
		err = errors.Join(err, report.WritePlot(path, f.Figure))
	}
	if p.undrawn == "" || err != nil {
		return err
	}
	file, err := os.OpenFile(p.undrawn, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(f), file.Close())
}

func init() {
	var plots plotFiles
	cmd := &cobra.Command{Use: "draw FILE", Hidden: true, Args: cobra.ExactArgs(1), RunE: func(_ *cobra.Command, args []string) error {
		var f figureData
		content, err := os.ReadFile(args[0])
		if err == nil {
			err = gob.NewDecoder(bytes.NewReader(content)).Decode(&f)
		}
		if err != nil {
			return badInput(err)
		}
		return plots.write(f)
	}}
	plots.register(cmd, "the figure")
	root.AddCommand(cmd)
}
