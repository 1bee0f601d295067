package design

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"specgrid/internal/document"
	"specgrid/internal/group"
	"specgrid/sim/network"
	"specgrid/spectral/eigen/lanczos"
	"specgrid/spectral/graph"
)

// Kind is what the parser and the schema know of a kind of study.
type Kind struct {
	Name string
	// Keys follow those that every study has, and are read in order.
	Keys Fields
	// Alternatives, if set, are two parts of Keys, of which a study has one: the second if its first key is given.
	Alternatives [2]Fields
	// OnlyStatistics says that the kind has no analysis but Statistics, and so may need no spectra.
	OnlyStatistics bool
	// NewOptions, if set, returns a pointer to the kind's own settings. They must survive a round trip through JSON.
	NewOptions func() any
	// GeneratorKeys are the kind's own keys in an entry of Generate. Complete, if set, reads them for each cell.
	GeneratorKeys Fields
	Complete      func(p *Parser, g Generator, c *Cell)
	// Finish, if set, follows the last key.
	Finish func(p *Parser)
	// AddNetwork makes a cell of each graph of a kind that has the keys Networks.
	AddNetwork func(s *Study, g network.Graph) error
}

// Key is one key of a study file. The parser and the JSON Schema both come from the lists of these.
type Key struct {
	Name, Doc string
	Schema    Schema
	// Example shows a value, for the error if a Required key is missing.
	Required bool
	Example  string
	// Read is called for a top-level key that is given. It is nil if another key's Read sees to this one.
	Read func(p *Parser, v document.Value)
	// ofModel, if set, makes the value a mapping of these keys and the parameters of the entry's model.
	ofModel Fields
}

// Fields lists the keys of one mapping.
type Fields []*Key

func (f Fields) names() []string { return group.Distinct(f, func(k *Key) string { return k.Name }) }

// Kinds lists the kinds of study that a file may ask for.
type Kinds []*Kind

func (ks Kinds) names() []string { return group.Distinct(ks, func(k *Kind) string { return k.Name }) }

func (ks Kinds) studyKeys() Fields {
	keys := slices.Concat(Fields{{Name: "kind", Required: true, Doc: "What the study measures.", Schema: Enum(ks.names()...)}}, commonKeys)
	for _, k := range ks {
		keys = append(keys, k.Keys...)
	}
	return keys
}

func (ks Kinds) generatorKeys() Fields {
	keys := slices.Clone(generatorKeys)
	for _, k := range ks {
		keys = append(keys, k.GeneratorKeys...)
	}
	return keys
}

// NewStudy returns a study of the kind with the default settings and no cells.
func (k *Kind) NewStudy(name string) *Study {
	s := &Study{Name: name, Kind: k.Name, Seed: 1, Criteria: []string{DefaultCriterion}, Matrix: graph.Adjacency, Approximation: lanczos.Revision}
	if k.NewOptions != nil {
		s.Options = k.NewOptions()
	}
	return s
}

// Parser holds a study while it is being resolved.
type Parser struct {
	Study *Study
	Top   document.Mapping
	// Graphs is the number of reference graphs a point.
	Graphs int

	kinds Kinds
	kind  *Kind
	// replicates is 0 if each generator must give its own.
	replicates int
	// commandFiles holds, for each of Study.Commands, the nodes that may name its files.
	commandFiles []commandFiles
	candidates   []candidateEntry
	// estimates holds that key for each of Study.Statistics.
	estimates []document.Value

	cellLines   map[string]int
	selections  map[selectionKey][]Candidate
	axes        map[axisKey][]float64
	grids       map[[32]byte]bool
	totalPoints int
	// totalReplicates and totalNumbers add up over the cells so far.
	totalReplicates, totalNumbers int
}

// Parse checks and resolves the text of a study file. It does not touch the disk.
func (ks Kinds) Parse(fileName string, source []byte) (s *Study, err error) {
	defer document.Catch(fileName, &err)
	return ks.parse(fileName, source).Study, nil
}

// Load is Parse for a file on disk. It also finds the study's networks and reads the files of its external models.
// The path - is standard input, and the study's folder is then the working one.
func (ks Kinds) Load(path string) (s *Study, err error) {
	source, err := readStudy(path)
	if err != nil {
		return nil, err
	}
	defer document.Catch(path, &err)
	p := ks.parse(path, source)
	p.loadCommandFiles(filepath.Dir(path))
	if p.Study.Files != nil {
		p.findNetworks(path)
	}
	if options, ok := p.Study.Options.(Locator); ok {
		options.Locate(p.Study, filepath.Dir(path))
	}
	return p.Study, nil
}

func readStudy(path string) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(io.LimitReader(os.Stdin, maxFileBytes+1))
	}
	return readAtMost(path, maxFileBytes+1)
}

func (ks Kinds) parse(fileName string, source []byte) *Parser {
	if len(source) > maxFileBytes {
		document.Fail(1, "the file passes the limit of %d bytes for a study; use ranges and anchors, or split it", maxFileBytes)
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(source))
	if err != nil {
		document.Fail(1, "%v; save the file as UTF-8", err)
	}
	p := &Parser{
		Top: document.Read(text).Mapping("kind: estimation").Allow(ks.studyKeys().names()...), Graphs: defaultGraphs, kinds: ks,
		cellLines: map[string]int{}, selections: map[selectionKey][]Candidate{}, axes: map[axisKey][]float64{}, grids: map[[32]byte]bool{},
	}
	names, base := ks.names(), filepath.Base(fileName)
	p.kind = ks[slices.Index(names, document.Choice(p.Top.Require("kind", strings.Join(names, " or ")), names...))]
	p.Study = p.kind.NewStudy(strings.TrimSuffix(base, filepath.Ext(base)))
	p.Study.Source = text
	p.refuseOtherKinds(p.Top, func(k *Kind) Fields { return k.Keys })
	for _, key := range slices.Concat(commonKeys, p.chosenKeys()) {
		if key.Required {
			p.Top.Require(key.Name, key.Example)
		}
		if v := p.Top.Get(key.Name); v.Given() && key.Read != nil {
			key.Read(p, v)
		}
	}
	if p.finishStatistics(); p.kind.Finish != nil {
		p.kind.Finish(p)
	}
	return p
}

// chosenKeys returns the kind's keys without the alternative that the study did not choose.
func (p *Parser) chosenKeys() Fields {
	unused, second := p.kind.Alternatives[1], p.kind.Alternatives[1]
	remedy := "without"
	if len(second) > 0 && p.Top.Get(second[0].Name).Given() {
		unused, remedy = p.kind.Alternatives[0], "with"
	}
	for _, key := range unused {
		if v := p.Top.Get(key.Name); v.Given() {
			v.Fail("this has no meaning in a study %s %s; remove it", remedy, second[0].Name)
		}
	}
	return slices.DeleteFunc(slices.Clone(p.kind.Keys), func(k *Key) bool { return slices.Contains(unused, k) })
}

// NeedsSpectra says whether a study of the kind computes any.
func (k *Kind) NeedsSpectra(s *Study) bool { return !k.OnlyStatistics || s.HasSpectralStatistic() }

// refuseOtherKinds refuses the keys of m that only other kinds of study have.
func (p *Parser) refuseOtherKinds(m document.Mapping, keysOf func(*Kind) Fields) {
	for _, key := range m.Keys {
		owners := slices.DeleteFunc(slices.Clone(p.kinds), func(k *Kind) bool { return document.IndexFolded(keysOf(k).names(), key.Value) < 0 })
		if len(owners) > 0 && !slices.Contains(owners, p.kind) {
			document.Fail(key.Line, "%s has no meaning in a study of kind %s; remove it, or make the kind %s",
				key.Value, p.kind.Name, strings.Join(owners.names(), " or "))
		}
	}
}
