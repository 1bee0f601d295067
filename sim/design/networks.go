package design

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"specgrid/internal/document"
	"specgrid/sim/network"
	"specgrid/spectral/graph/format"
)

// globQuoter makes a path match only itself.
var globQuoter = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")

// Networks are the keys that name network files and say how to read them. They set Study.Files.
var Networks = Fields{
	{Name: "networks", Doc: "Files, folders or patterns, from the study's folder.", Schema: OneOrList(Text),
		Required: true, Example: "[yeast.txt, graphs/*.gml]", Read: func(p *Parser, list document.Value) {
			p.Study.Files = new(Files)
			for _, item := range list.Items() {
				if item.Scalar("a file, a folder or a pattern") == "" {
					item.Fail("the name is empty; give a file, a folder or a pattern")
				}
			}
		}},
	{Name: "format", Doc: "Format of the network files. The default is to detect it.", Schema: Enum(format.Names()...),
		Read: func(p *Parser, v document.Value) { p.Study.Files.Format = document.Choice(v, format.Names()...) }},
	{Name: "columns", Doc: "The ends of an edge in a table, and its weight: names, or numbers from 1.", Schema: OneOrList(Text), Read: readColumns},
	{Name: "weights", Doc: "Whether the matrix holds the weights of the edges.", Schema: Enum(weightChoices...),
		Read: func(p *Parser, v document.Value) { p.Study.Files.Weights = document.Choice(v, weightChoices...) }},
	{Name: "absolute", Doc: "Drops the signs of the weights.", Schema: boolean,
		Read: func(p *Parser, v document.Value) { p.Study.Files.Absolute = v.Boolean() }},
	{Name: "threshold", Doc: "Keeps the edges whose weight is above this.", Schema: ref("number"),
		Read: func(p *Parser, v document.Value) { p.Study.Files.Threshold = new(readNumber(v, 0)) }},
	{Name: "density", Doc: "Keeps this share of all pairs, the heaviest first.", Schema: ref("number"), Read: func(p *Parser, v document.Value) {
		p.Study.Files.Density = new(readNumber(v, 0))
		p.checkReading(v)
	}},
	{Name: "drop-isolated", Doc: "Drops vertices without an edge from each network.", Schema: boolean,
		Read: func(p *Parser, v document.Value) { p.Study.Files.DropIsolated = v.Boolean() }},
}

var weightChoices = []string{"keep", "ignore"}

// readColumns takes a list, or the names with commas between them as the flag does.
func readColumns(p *Parser, v document.Value) {
	var columns []string
	for _, item := range v.Items() {
		columns = append(columns, item.Scalar("a column's name or number"))
	}
	if !v.IsList() {
		columns = strings.Split(columns[0], ",")
	}
	for _, column := range columns {
		p.Study.Files.Columns = append(p.Study.Files.Columns, strings.TrimSpace(column))
	}
	p.checkReading(v)
}

func (p *Parser) checkReading(last document.Value) {
	if err := p.Study.Files.Check(); err != nil {
		document.Fail(last.Line, "%s", strings.TrimPrefix(err.Error(), "--"))
	}
}

// findNetworks replaces the study's files, folders and patterns by the files that they name.
func (p *Parser) findNetworks(studyPath string) {
	dir := filepath.Dir(studyPath)
	paths := map[string]string{}
	for _, item := range p.Top.Get("networks").Items() {
		for _, path := range matchFiles(item, studyPath) {
			name := path
			if relative, err := filepath.Rel(dir, path); err == nil && !filepath.IsAbs(item.Node.Value) {
				name = relative
			}
			paths[filepath.ToSlash(name)] = path
		}
		if len(paths) > maxNetworks {
			item.Fail("the study passes the limit of %d files; split it", maxNetworks)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		p.Study.Files.Sources = append(p.Study.Files.Sources, network.Source{Path: paths[name], Name: name})
	}
}

// matchFiles returns the file that item names, or the visible files in its folder or pattern, except the study itself.
func matchFiles(item document.Value, studyPath string) []string {
	dir, name := filepath.Dir(studyPath), item.Node.Value
	path := filepath.Clean(resolve(dir, name))
	var matches []string
	switch info, err := os.Stat(path); {
	case err == nil && !info.IsDir():
		return []string{path}
	case err == nil:
		if matches, _, err = network.InFolder(path); err != nil {
			item.Fail("%v", err)
		}
	case !strings.ContainsAny(name, "*?["):
		item.Fail("%v; give a path from the study's folder", err)
	default:
		if matches, err = filepath.Glob(resolve(globQuoter.Replace(dir), name)); err != nil {
			item.Fail("%q is not a valid pattern; close its brackets", name)
		}
	}
	matches = slices.DeleteFunc(matches, func(match string) bool {
		return network.IsFolder(match) || strings.HasPrefix(filepath.Base(match), ".") || match == filepath.Clean(studyPath)
	})
	if len(matches) == 0 {
		item.Fail("%q holds or matches no file; give a path from the study's folder", name)
	}
	return matches
}
