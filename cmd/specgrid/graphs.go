package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"specgrid/coordinator/report"
	"specgrid/spectral/graph"
	"specgrid/spectral/graph/format"
)

const graphFilesHelp = "FILE is an edge list, an adjacency matrix, Matrix Market, GML, GraphML, Pajek or graph6, plain or\n" +
	"gzipped. A folder stands for the files in it, and - for standard input. Graphs are made simple and\n" +
	"undirected, and standard error says what that took."

// graphFlags are the flags of the commands that read network files.
type graphFlags struct {
	format       string
	dropIsolated bool
	threads      int
	json         bool
	// Only commands that call registerSpectrum have these.
	matrix, spectrum string
}

func (f *graphFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", "", "`name` of the files' format, where it is not detected: "+strings.Join(format.Names(), ", "))
	flags.BoolVar(&f.dropIsolated, "drop-isolated", false, "leave out vertices without an edge")
	flags.IntVar(&f.threads, "threads", usableCores(), "threads that compute")
	flags.BoolVar(&f.json, "json", false, "print one JSON object a line")
}

// registerSpectrum adds the flags that choose the eigenvalues. By default they are exact up to exactLimit vertices.
func (f *graphFlags) registerSpectrum(cmd *cobra.Command, exactLimit int) {
	flags := cmd.Flags()
	flags.StringVar(&f.matrix, "matrix", string(graph.Adjacency), "`name` of the matrix: adjacency, laplacian or normalized-laplacian")
	flags.StringVar(&f.spectrum, "spectrum", "", fmt.Sprintf("`method`: exact or lanczos (default exact up to %d vertices, and the approximate lanczos above)", exactLimit))
}

// check also brings the names to lower case.
func (f *graphFlags) check(cmd *cobra.Command) error {
	f.format, f.matrix, f.spectrum = strings.ToLower(f.format), strings.ToLower(f.matrix), strings.ToLower(f.spectrum)
	switch {
	case f.format != "" && !slices.Contains(format.Names(), f.format):
		return fmt.Errorf("--format cannot be %q: use one of %s", f.format, strings.Join(format.Names(), ", "))
	case cmd.Flags().Changed("matrix") && !slices.Contains(graph.Matrices(), graph.Matrix(f.matrix)):
		return fmt.Errorf("--matrix cannot be %q: use adjacency, laplacian or normalized-laplacian", f.matrix)
	case !slices.Contains([]string{"", "exact", "lanczos"}, f.spectrum):
		return fmt.Errorf("--spectrum cannot be %q: use exact or lanczos", f.spectrum)
	case f.threads < 1:
		return fmt.Errorf("--threads cannot be %d: give at least 1", f.threads)
	}
	return nil
}

// loadedGraph is a graph from a file. Its JSON form starts each line that a command prints for it.
type loadedGraph struct {
	// File is the path, with a suffix such as "#2" if the file holds several graphs.
	File     string       `json:"file"`
	Format   string       `json:"format"`
	Vertices int          `json:"vertices"`
	Edges    int          `json:"edges"`
	Notes    []string     `json:"notes"`
	Graph    *graph.Graph `json:"-"`
}

// load checks the flags, reads the files and folders in args, and tells on standard error what was
// done to each graph. It reports every file that cannot be read, before anything is computed. Its
// errors are bad input.
func (f *graphFlags) load(cmd *cobra.Command, args []string) ([]loadedGraph, error) {
	if err := f.check(cmd); err != nil {
		return nil, badInput(err)
	}
	paths, err := graphPaths(args)
	if err != nil {
		return nil, badInput(printableError(err))
	}
	var graphs []loadedGraph
	var problems []error
	err = computeInOrder(cmd.Context(), "reading", len(paths), 1,
		func(i int) ([]loadedGraph, error) { return f.read(paths[i]) },
		func(_ int, read []loadedGraph, err error) error {
			if err != nil {
				problems = append(problems, printableError(err))
			}
			for _, g := range read {
				tell(g.File, g.Notes...)
			}
			graphs = append(graphs, read...)
			return nil
		})
	if err != nil {
		return nil, err
	}
	return graphs, badInput(errors.Join(problems...))
}

func (f *graphFlags) read(path string) ([]loadedGraph, error) {
	networks, err := format.ReadFile(path, format.Options{Format: f.format})
	if err != nil {
		return nil, err
	}
	graphs := make([]loadedGraph, len(networks))
	for i, n := range networks {
		notes := n.Notes()
		if f.dropIsolated {
			if len(n.Graph.Edges) == 0 {
				return nil, fmt.Errorf("%s has no edges, so --drop-isolated leaves nothing of it", path+n.Name)
			}
			if dropped := n.Graph.DropIsolated(); dropped > 0 {
				notes = append(notes, fmt.Sprintf("isolated vertices dropped: %d", dropped))
			}
		}
		graphs[i] = loadedGraph{path + n.Name, n.Format, n.Graph.N, len(n.Graph.Edges), notes, n.Graph}
	}
	return graphs, nil
}

// graphPaths puts the files of each folder, in order of name, in the folder's place.
func graphPaths(args []string) (paths []string, err error) {
	if len(args) == 0 {
		return nil, errors.New("name a network file, a folder of them, or - for standard input")
	}
	for _, arg := range args {
		if arg == "-" && slices.Contains(paths, arg) {
			return nil, errors.New("standard input (-) can be read only once")
		}
		if arg == "-" || !isFolder(arg) {
			paths = append(paths, arg)
			continue
		}
		entries, err := os.ReadDir(arg)
		if err != nil {
			return nil, err
		}
		before := len(paths)
		for _, entry := range entries {
			switch path := filepath.Join(arg, entry.Name()); {
			case strings.HasPrefix(entry.Name(), "."):
			case isFolder(path) || format.IsCompanion(entry.Name()):
				tell(path, "skipped; name it as an argument to read it")
			default:
				paths = append(paths, path)
			}
		}
		if len(paths) == before {
			return nil, fmt.Errorf("the folder %s holds no network files", arg)
		}
	}
	return paths, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// tell writes notes on a file to standard error.
func tell(file string, notes ...string) {
	if len(notes) > 0 {
		fmt.Fprintln(os.Stderr, report.Printable(file+": "+strings.Join(notes, "; ")))
	}
}

// printableError keeps a file's name or content in a message from acting on the terminal.
func printableError(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	return errors.New(report.Printable(err.Error()))
}
