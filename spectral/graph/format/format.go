// Package format reads network files as their users get them, and writes Matrix Market and GraphML.
//
// Every graph comes out simple and undirected, with a record of what that took. A file that could
// mean two different graphs is refused, and the error names the flag that settles the question.
package format

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"specgrid/internal/option"
)

// ReadFile reads the graphs of a file, or of standard input if path is "-". The result
// holds at least one graph, and each graph at least one vertex. The file of arcs of a TUDataset stands for the whole set.
func ReadFile(path string, o Options) ([]Network, error) {
	if path == "-" {
		return Read(os.Stdin, "standard input", o)
	}
	if prefix, ok := tuPrefix(path); ok && o.Format == "" {
		return naming(path, func() ([]Network, error) { return readTUDataset(prefix, o) })
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return Read(file, path, o)
}

// Read is ReadFile for a stream. Errors begin with fileName and, where one is at fault, the line.
func Read(r io.Reader, fileName string, o Options) ([]Network, error) {
	return naming(fileName, func() ([]Network, error) { return read(r, fileName, o) })
}

// naming starts the errors of read with the name of the file.
func naming(fileName string, read func() ([]Network, error)) ([]Network, error) {
	networks, err := read()
	if err != nil {
		return nil, inFile(fileName, err)
	}
	for i, n := range networks {
		if n.Err != nil {
			networks[i].Err = fmt.Errorf("%s%s: %w", fileName, n.Name, n.Err)
		}
	}
	return networks, nil
}

func inFile(fileName string, err error) error {
	if at, ok := errors.AsType[*lineError](err); ok && at.line > 0 {
		return fmt.Errorf("%s:%d: %w", fileName, at.line, at.error)
	}
	return fmt.Errorf("%s: %w", fileName, err)
}

func read(r io.Reader, fileName string, o Options) ([]Network, error) {
	in, err := newInput(r, o)
	if err != nil {
		return nil, err
	}
	defer in.close()
	chosen, err := chooseFormat(in, fileName)
	if err == nil {
		in.format = chosen.name
		err = chosen.read(in)
	}
	switch {
	case in.failure() != nil:
		// A broken stream also upsets the parser, whose complaint would mislead.
		return nil, in.failure()
	case err != nil:
		return nil, err
	}
	return in.results()
}

func (in *input) results() ([]Network, error) {
	switch {
	case len(in.networks) == 0 && in.options.Variable != "":
		return nil, in.absentVariable()
	case len(in.networks) == 0:
		return nil, errors.New("the file holds no graph")
	case all(in.networks, func(n Network) bool { return n.Err != nil }):
		return nil, ErrAllMissing
	case len(in.options.Columns) > 0 && !in.columnsUsed:
		return nil, option.Errorf("%s is for tables with one edge a row, and the file was read as %s", option.Named("columns"), in.networks[0].Format)
	}
	return in.networks, nameNetworks(in.networks)
}

// lineError is an error that a line of the file is to blame for. Line 0 stands for a file without lines.
type lineError struct {
	line int
	error
}

func (e *lineError) Unwrap() error { return e.error }

func errorAt(line int, message string, args ...any) error {
	return &lineError{line, option.Errorf(message, args...)}
}

// shown quotes the start of a text from the file, for a message.
func shown(text string) string {
	const most = 60
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return fmt.Sprintf("%q", text)
}
