// Package format reads network files as their users get them, and writes Matrix Market.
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
// holds at least one graph, and each graph at least one vertex.
func ReadFile(path string, o Options) ([]Network, error) {
	if path == "-" {
		return Read(os.Stdin, "standard input", o)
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
	if err := o.Check(); err != nil {
		return nil, err
	}
	networks, err := read(r, fileName, o)
	if at := new(lineError); errors.As(err, &at) && at.line > 0 {
		return nil, fmt.Errorf("%s:%d: %w", fileName, at.line, at.error)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", fileName, err)
	}
	if len(networks) > 1 {
		for i := range networks {
			networks[i].Name = fmt.Sprintf("#%d", i+1)
		}
	}
	return networks, nil
}

func read(r io.Reader, fileName string, o Options) ([]Network, error) {
	in, err := newInput(r, o)
	if err != nil {
		return nil, err
	}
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
	case len(in.networks) == 0:
		return nil, errors.New("the file holds no graph")
	case len(o.Columns) > 0 && !in.columnsUsed:
		return nil, option.Errorf("%s is for tables with one edge a row, and the file was read as %s", option.Named("columns"), in.networks[0].Format)
	}
	return in.networks, nil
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
