package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"specgrid/internal/text"
	"specgrid/sim/network"
	"specgrid/spectral/graph"
	"specgrid/spectral/graph/format"
)

const graphFilesHelp = "FILE is an edge list, a matrix, or one of the formats that --format lists, plain or gzipped. A folder\n" +
	"stands for the files in it, and - for standard input. Graphs are made simple and undirected, their\n" +
	"weights are ignored unless a flag uses them, and standard error says what was done."

// graphFlags are the flags of the commands that read network files.
type graphFlags struct {
	network.Options
	threads int
	json    bool
	// Only commands that call registerSpectrum have flags for these.
	matrix, spectrum string
}

func (f *graphFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Format, "format", "", "`name` of the files' format, where it is not detected: "+strings.Join(format.Names(), ", "))
	flags.StringSliceVar(&f.Columns, "columns", nil, "the ends of an edge in a table, and its weight, as `A,B[,W]`: names, or numbers from 1")
	flags.StringVar(&f.Weights, "weights", "", "`keep` the weights in the matrix, or ignore them")
	flags.BoolVar(&f.Absolute, "absolute", false, "drop the signs of the weights")
	flags.Func("threshold", "keep the edges whose weight is above `T`", optionalNumber(&f.Threshold))
	flags.Func("density", "keep the heaviest share `Q` of all pairs, such as 0.1", optionalNumber(&f.Density))
	flags.BoolVar(&f.DropIsolated, "drop-isolated", false, "leave out vertices without an edge")
	flags.IntVar(&f.threads, "threads", usableCores(), "threads that compute")
	flags.BoolVar(&f.json, "json", false, "print one JSON object a line")
}

func optionalNumber(to **float64) func(string) error {
	return func(text string) error {
		x, err := strconv.ParseFloat(text, 64)
		*to = &x
		return err
	}
}

// registerSpectrum adds the flags that choose the eigenvalues. By default they are exact up to exactLimit vertices.
func (f *graphFlags) registerSpectrum(cmd *cobra.Command, exactLimit int) {
	flags := cmd.Flags()
	flags.StringVar(&f.matrix, "matrix", string(graph.Adjacency), "`name` of the matrix: adjacency, laplacian or normalized-laplacian")
	flags.StringVar(&f.spectrum, "spectrum", "", fmt.Sprintf("`method`: exact or lanczos (default exact up to %d vertices, and the approximate lanczos above)", exactLimit))
}

// check also brings the names to lower case.
func (f *graphFlags) check(cmd *cobra.Command) error {
	f.Weights, f.matrix, f.spectrum = strings.ToLower(f.Weights), strings.ToLower(f.matrix), strings.ToLower(f.spectrum)
	switch {
	case cmd.Flags().Changed("matrix") && !slices.Contains(graph.Matrices(), graph.Matrix(f.matrix)):
		return fmt.Errorf("--matrix cannot be %q: use adjacency, laplacian or normalized-laplacian", f.matrix)
	case !slices.Contains([]string{"", "exact", "lanczos"}, f.spectrum):
		return fmt.Errorf("--spectrum cannot be %q: use exact or lanczos", f.spectrum)
	case f.threads < 1:
		return fmt.Errorf("--threads cannot be %d: give at least 1", f.threads)
	}
	return f.Check()
}

// load is loadReadable for a command that needs every file.
func (f *graphFlags) load(cmd *cobra.Command, args []string) ([]network.Graph, error) {
	graphs, unread, err := f.loadReadable(cmd, args)
	return graphs, cmp.Or(err, unread)
}

// loadReadable checks the flags, reads the files and folders in args, and tells on standard error what was done to
// each graph. Unread names every file that could not be read, and is the error too if that leaves no graph.
func (f *graphFlags) loadReadable(cmd *cobra.Command, args []string) (graphs []network.Graph, unread, err error) {
	if err := f.check(cmd); err != nil {
		return nil, nil, badInput(err)
	}
	sources, err := graphSources(args)
	if err != nil {
		return nil, nil, badInput(printableError(err))
	}
	var problems []error
	err = computeInOrder(cmd.Context(), "reading", len(sources), 1,
		func(i int) ([]network.Graph, error) { return network.Read(sources[i], f.Options) },
		func(_ int, read []network.Graph, err error) error {
			problems = append(problems, err)
			for _, g := range read {
				tell(g.File, g.Notes...)
				if err := g.CheckMatrix(graph.Matrix(f.matrix)); err != nil {
					problems = append(problems, err)
				} else {
					graphs = append(graphs, g)
				}
			}
			return nil
		})
	if unread = errors.Join(problems...); unread != nil {
		unread = badInput(printableError(unread))
	}
	if err == nil && len(graphs) == 0 {
		err = unread
	}
	return graphs, unread, err
}

// graphSources puts the files of each folder or list in its place.
func graphSources(args []string) (sources []network.Source, err error) {
	if len(args) == 0 {
		return nil, errors.New("name a network file, a folder of them, or - for standard input")
	}
	for i, arg := range args {
		if arg == "-" && slices.Contains(args[:i], arg) {
			return nil, errors.New("standard input (-) can be read only once")
		}
		find := filesAt
		if strings.HasSuffix(arg, listSuffix) {
			find = readList
		}
		files, err := find(arg)
		if err != nil {
			return nil, err
		}
		sources = append(sources, files...)
	}
	return sources, nil
}

// filesAt returns a file, or the files of a folder in order of name.
func filesAt(path string) (sources []network.Source, err error) {
	if path == "-" || !network.IsFolder(path) {
		return []network.Source{{Path: path, Name: path}}, nil
	}
	files, skipped, err := network.InFolder(path)
	if err != nil {
		return nil, err
	}
	for _, entry := range skipped {
		tell(entry, "skipped; name it as an argument to read it")
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("the folder %s holds no network files", path)
	}
	for _, file := range files {
		sources = append(sources, network.Source{Path: file, Name: file})
	}
	return sources, nil
}

// tell writes notes on a file to standard error.
func tell(file string, notes ...string) {
	if len(notes) > 0 {
		fmt.Fprintln(os.Stderr, text.Printable(file+": "+strings.Join(notes, "; ")))
	}
}

// printableError keeps a file's name or content in a message from acting on the terminal.
func printableError(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	lines := strings.Split(err.Error(), "\n")
	for i, line := range lines {
		lines[i] = text.Printable(line)
	}
	return errors.New(strings.Join(lines, "\n"))
}
