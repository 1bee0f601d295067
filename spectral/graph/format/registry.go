package format

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"specgrid/internal/lazy"
	"specgrid/internal/option"
)

const (
	edgeList       = "edgelist"
	edgeListHeader = "edgelist-header"
	matrix         = "matrix"
	bipartite      = "bipartite"
	adjacencyList  = "adjlist"
	sif            = "sif"
	matrixMarket   = "mtx"
	gml            = "gml"
	graphML        = "graphml"
	pajek          = "pajek"
	graph6Lines    = "graph6"
	workbook       = "xlsx"
)

// fileFormat is one way to write networks.
type fileFormat struct {
	name string
	// extensions choose the format where no signature matches.
	extensions []string
	// signature, if there is one, recognises the start of a file.
	signature func(fileStart) bool
	read      func(*input) error
	// binary formats read input.raw. Their signatures see only the head, as raw bytes.
	binary bool
}

// fileStart is what a format is told from.
type fileStart struct {
	head string
	// content is the first lines of head, trimmed, without comments and empty lines.
	content   string
	extension string
}

func (s fileStart) isWholeFile() bool { return len(s.head) <= headBytes/2 }

// wholeLines is the head without a last line that may be cut.
func (s fileStart) wholeLines() string {
	if s.isWholeFile() {
		return s.head
	}
	return s.head[:strings.LastIndexByte(s.head, '\n')+1]
}

// formats is in the order in which signatures are tried.
var formats = []fileFormat{
	{name: edgeList, read: readTable},
	{name: edgeListHeader, read: readTable},
	{name: matrix, read: readTable},
	{name: bipartite, read: readTable},
	{name: adjacencyList, extensions: []string{".adjlist"}, read: readTable},
	{name: sif, extensions: []string{".sif"}, read: readTable},
	{name: matrixMarket, signature: hasMarketBanner, read: readMatrixMarket},
	{name: graph6Lines, extensions: []string{".g6"}, signature: func(s fileStart) bool { return looksLikeGraph6(s.head) }, read: readGraph6},
	{name: "gexf", signature: func(s fileStart) bool { return gexfStart().MatchString(s.content) }, read: readGEXF},
	{name: graphML, signature: func(s fileStart) bool { return xmlStart().MatchString(s.content) }, read: readGraphML},
	{name: pajek, signature: func(s fileStart) bool { return strings.Contains(s.content, "*") && pajekStart().MatchString(s.content) }, read: readPajek},
	{name: gml, signature: looksLikeGML, read: readGML},
	{name: "json", signature: func(s fileStart) bool { return jsonStart().MatchString(s.content) }, read: readJSON},
	{name: "dimacs", signature: isDIMACS, read: readDIMACS},
	{name: "metis", signature: isMETIS, read: readMETIS},
	{name: "lgl", signature: isLGL, read: readLGL},
	{name: "npy", signature: isNPY, read: readNPY, binary: true},
	{name: "npz", signature: isNPZ, read: readNPZ, binary: true},
	{name: "mat", signature: func(s fileStart) bool { return isMAT(s) || isMAT4([]byte(s.head)) }, read: readMAT, binary: true},
	{name: workbook, signature: isWorkbook, read: readWorkbook, binary: true},
}

// Names lists the values of Options.Format.
func Names() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// foreign lists files that hold or resemble networks, and that would make nonsense as a table.
var foreign = []struct {
	start func() *regexp.Regexp
	what  string
}{
	{lazy.Regexp(`^PK\x03\x04`), "a zip archive, or a spreadsheet other than .xlsx; unpack it, or save it as .xlsx or CSV"},
	{lazy.Regexp(`^.HDF\n`), "HDF5, which is not read; save it as .npy, or in MATLAB with the option -v7"},
	{lazy.Regexp(`^.{1,2}\x11.{1,3}\x1a`), "an .xls workbook, or one with a password; save it as .xlsx without one"},
	{lazy.Regexp(`^(BZh\d1AY|.7zXZ|7z..'\x1c)|(?s)^.{200,257}ustar[\x00 ]`), "an archive; unpack it first"},
	{lazy.Regexp(`^(PAR1[\x00-\x1f]|ARROW1\x00|FEA1\x00)`), "Parquet or Feather, which are not read; save the table as CSV"},
	{lazy.Regexp(`^(RD[ABX][23]\n|[BX]\n\x00\x00\x00|A\n[23]\n\d{6}\n)`), "R's own .rds or .RData; pass the object to specgrid in R, or save it with write.csv"},
	{lazy.Regexp(`^\x{FFFD}[\x02-\x05]`), "a Python pickle, which is not read; pass the object to specgrid in Python, or save it as .npy or GraphML"},
	{lazy.Regexp(`^\x00?([^\x00-\x08]\x00){3}`), "UTF-16 without a byte-order mark; save it as UTF-8 text"},
	{lazy.Regexp(`^[^\x00]{0,40}\x00(?s:.){0,40}\x00|^[^\n]*[\x01-\x08]`), "binary data of a format that is not read; export the network as CSV, GraphML or .npy"},
	{lazy.Regexp(`^version https://git-lfs`), "a Git LFS pointer; fetch the file that it stands for"},
	{lazy.Regexp(`(?i)^(<!doctype html|<html)`), "a web page; download the raw file"},
	{lazy.Regexp(`^\[\s*[\[{]`), "a JSON list or a printed array" + saveAsOther},
	{lazy.Regexp(`(?im)^(strict\s+)?(di)?graph\b[^\n\[,\t]*\s*\{\s*[^}'\s]`), "Graphviz DOT" + saveAsOther},
	{lazy.Regexp(`(?i)^dl[\s,]+n[rcm]?\s*=|^\*node data`), "a UCINET file" + saveAsOther},
	{lazy.Regexp(`^(c\b.*\n+)*p ([a-z]+ +\d+ +\d+\s+[aecn] |w?cnf )`), "a DIMACS problem of a kind that is not read" + saveAsOther},
	{lazy.Regexp(`^LEDA\.GRAPH`), "LEDA" + saveAsOther},
	{lazy.Regexp(`^(>>(sparse|digraph)6<<|[:&][?-~]+(\n|$))`), "sparse6 or digraph6; convert it to graph6"},
}

const saveAsOther = "; save it as GraphML or as an edge list"

var (
	bannerStart    = lazy.Regexp(`(?i)^%+\s*MatrixMarket`)
	xmlStart       = lazy.Regexp(`^<(\?xml|!--|!DOCTYPE\s+[^hH\s]|(\w+:)?graphml)`)
	pajekStart     = lazy.Regexp(`(?im)^\s*\*vertices\b`)
	octaveVariable = lazy.Regexp(`(?m)^# name: .*\n# type: ((?:bool |float )?matrix\n# rows)?`)
	gmlStart       = lazy.Regexp(`(?i)^(\w+\s+("[^"]*"|[\w.+-]+)\s+)*graph\s*\[`)
)

func hasMarketBanner(s fileStart) bool {
	for line := range strings.Lines(s.head) {
		if line = strings.TrimSpace(line); line != "" && (bannerStart().MatchString(line) || !isComment(line)) {
			return bannerStart().MatchString(line)
		}
	}
	return false
}

func looksLikeGML(s fileStart) bool {
	return gmlStart().MatchString(s.content) || s.extension == ".gml" && strings.Contains(s.content, "[")
}

// startBytes is how much of a file a signature needs.
const startBytes = 4096

// chooseFormat takes the format that the user named, or else tells it from the file, and starts the text
// unless the format is binary. Text of no other format is a table, whose name is left empty.
func chooseFormat(in *input, fileName string) (fileFormat, error) {
	magic, _ := in.raw.Peek(startBytes) // an error comes again with the next read
	start := fileStart{head: string(magic), extension: filepath.Ext(strings.TrimSuffix(strings.ToLower(fileName), ".gz"))}
	for _, f := range formats {
		if !f.binary || !f.signature(start) {
			continue
		}
		// The formats of tables also say how to read a sheet, and two of them an array.
		if f.name != workbook && !slices.Contains([]string{"", f.name, matrix, bipartite}, in.asked) {
			return f, option.Errorf("the file is %s, so %s cannot read it", f.name, option.Named("format", in.asked))
		}
		return f, nil
	}
	if i := slices.Index(Names(), in.asked); i >= 0 && in.asked != bipartite {
		if !formats[i].binary {
			in.startText()
		}
		if in.asked == matrix && hasMarketBanner(fileStart{head: in.head}) {
			i = slices.Index(Names(), matrixMarket)
		}
		return formats[i], nil
	}
	in.startText()
	start.head, start.content = in.head, contentOf(in.head)
	if strings.TrimSpace(in.head) == "" && len(in.head) < headBytes/2 {
		return fileFormat{}, errors.New("the file is empty")
	}
	for _, f := range formats {
		if !f.binary && f.signature != nil && f.signature(start) {
			return f, nil
		}
	}
	// The patterns would take as long as reading a small table.
	onlyNumbers := strings.Trim(start.content, "0123456789+-.eE,; \t\n") == ""
	for _, f := range foreign {
		if !onlyNumbers && f.start().MatchString(start.content) {
			return fileFormat{}, fmt.Errorf("the file is %s", f.what)
		}
	}
	_, octave, _ := strings.Cut(in.head, "# name: ") // The pattern alone would take long to pass over a head of numbers.
	if variables := octaveVariable().FindAllStringSubmatch(in.head[max(0, len(in.head)-len(octave)-len("\n# name: ")):], 2); len(variables) > 1 || len(variables) == 1 && variables[0][1] == "" {
		return fileFormat{}, errors.New("the file is Octave's text, which is read only if it holds one full matrix; save it with the option -v7")
	}
	if mayBeLGL(start) {
		return fileFormat{}, option.Errorf(`the lines "# name" could be comments, or start the lists of LGL; use %s or %s`, asEdgeList, option.Named("format", "lgl"))
	}
	for _, f := range formats {
		if !f.binary && slices.Contains(f.extensions, start.extension) {
			return f, nil
		}
	}
	return fileFormat{read: readTable}, nil
}

func contentOf(head string) string {
	var content strings.Builder
	for line := range strings.Lines(head) {
		if line = strings.TrimSpace(line); line != "" && !isComment(line) {
			content.WriteString(line[:min(len(line), startBytes)] + "\n")
		}
		if content.Len() >= startBytes {
			break
		}
	}
	return content.String()
}
