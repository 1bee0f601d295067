package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"specgrid/internal/text"
	"specgrid/sim/network"
	"specgrid/spectral"
)

func init() {
	var f graphFlags
	cmd := &cobra.Command{
		Use:   "distance FILE FILE...",
		Short: "Print the spectral distances between each pair of networks",
		Long: "Print the spectral distances between each pair of networks, which may differ in size. kl is not\n" +
			"symmetric: the earlier network of a pair is the observed one, and the later its reference.\n\n" + graphFilesHelp,
		Example: "  specgrid distance karate.gml dolphins.net\n" +
			"  specgrid distance networks/ --matrix normalized-laplacian --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			graphs, err := f.load(cmd, args)
			if err != nil {
				return err
			}
			if len(graphs) < 2 {
				return badInput(errors.New("a distance needs two graphs: name another file"))
			}
			var spectra []graphSpectrum
			err = f.spectra(cmd.Context(), graphs, func(s graphSpectrum) error {
				spectra = append(spectra, s)
				return nil
			})
			if err != nil {
				return err
			}
			return printDistances(cmd, &f, spectra)
		},
	}
	f.register(cmd)
	f.registerSpectrum(cmd, network.ExactLimit)
	root.AddCommand(cmd)
}

// printDistances compares each spectrum with those after it.
func printDistances(cmd *cobra.Command, f *graphFlags, spectra []graphSpectrum) error {
	scaled := make([][]float64, len(spectra))
	for i, s := range spectra {
		scaled[i] = s.scaled()
	}
	criteria := append(spectral.Criteria(), spectral.JensenShannon)
	encoder, w := json.NewEncoder(cmd.OutOrStdout()), tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	if !f.json {
		fmt.Fprint(w, "file\treference\t")
		for _, c := range criteria {
			fmt.Fprint(w, c.Name, "\t")
		}
		fmt.Fprintln(w, "spectrum")
	}
	printPair := func(observed, reference graphSpectrum, distances []float64) error {
		approximate := observed.Approximate || reference.Approximate
		if f.json {
			line := map[string]any{
				"file": observed.File, "reference": reference.File, "notes": observed.Notes, "reference_notes": reference.Notes,
				"matrix": observed.Matrix, "approximate": approximate,
			}
			for k, c := range criteria {
				line[c.Name] = distances[k]
			}
			return encoder.Encode(line)
		}
		fmt.Fprint(w, text.Printable(observed.File), "\t", text.Printable(reference.File), "\t")
		for _, distance := range distances {
			fmt.Fprint(w, sixPlaces(distance), "\t")
		}
		_, err := fmt.Fprintln(w, exactness(approximate))
		return err
	}
	err := computeInOrder(cmd.Context(), "comparing with the later graphs", len(spectra)-1, f.threads,
		func(i int) (distances []float64, _ error) {
			for _, reference := range scaled[i+1:] {
				for _, c := range criteria {
					distances = append(distances, c.Between(scaled[i], reference))
				}
			}
			return distances, nil
		},
		func(i int, distances []float64, _ error) error {
			for k, reference := range spectra[i+1:] {
				if err := printPair(spectra[i], reference, distances[k*len(criteria):][:len(criteria)]); err != nil {
					return err
				}
			}
			return nil
		})
	if err != nil {
		return err
	}
	return w.Flush()
}
