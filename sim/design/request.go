package design

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"specgrid/internal/document"
	"specgrid/internal/group"
	"specgrid/sim/model"
)

var (
	requestKeys = Fields{modelKey, nameKey}
	// Requests is the schema of a list that ReadRequests reads.
	Requests  = OneOrList(anyOf(ref("name"), requestKeys.openObject()))
	edgesWord = regexp.MustCompile(`(?i)\bedges\b`)
)

const requestExample = "{model: bm, name: three, blocks: 3}"

// Request is a candidate as the user asks for it. Its values and ranges are resolved for each network.
type Request struct {
	Name  string
	Model *model.Model
	// entry is not given for a model that is only named.
	entry document.Value
}

// Fittable returns the models that can be fitted to a network. The user's own hide any of the same name.
func (s *Study) Fittable() (models []*model.Model) {
	for _, command := range s.Commands {
		if !strings.HasPrefix(command.Name, StatisticCommand) {
			models = append(models, command.Model())
		}
	}
	return slices.Concat(models, model.All(), model.OnNetworks())
}

// ReadRequests reads names of models, and mappings that also set their parameters.
func (s *Study) ReadRequests(list document.Value) (requests []Request) {
	models := s.Fittable()
	named := func(v document.Value) *model.Model {
		name := document.Choice(v, group.Distinct(models, func(m *model.Model) string { return m.Name })...)
		return models[slices.IndexFunc(models, func(m *model.Model) bool { return m.Name == name })]
	}
	for i, item := range list.Items() {
		if i == maxCandidates {
			item.Fail("the study passes the limit of %d candidates; list fewer", maxCandidates)
		}
		var r Request
		if item.IsMapping() {
			entry := item.Mapping(requestExample)
			r.Model, r.entry = named(entry.Require("model", "er")), item
			r.Name = readCandidateName(entry.Allow(slices.Concat(parameterNames(r.Model), requestKeys.names())...), r.Model)
		} else {
			r.Model = named(item)
			r.Name = r.Model.Name
		}
		if slices.ContainsFunc(requests, func(earlier Request) bool { return earlier.Name == r.Name }) {
			item.Fail("%s is listed twice; remove one, or give one a name, as in %s", r.Name, requestExample)
		}
		requests = append(requests, r)
	}
	return requests
}

// Resolve returns the candidate for a network. What the request leaves out comes from the model's default search.
func (r Request) Resolve(n, edges int) (Candidate, error) {
	c, err := r.resolve(n, edges)
	if mistake := new(document.Error); errors.As(err, &mistake) {
		err = fmt.Errorf("candidate %s: %s", r.Name, mistake.Message)
	}
	return c, err
}

func (r Request) resolve(n, edges int) (c Candidate, err error) {
	defer document.Catch("", &err)
	var entry document.Mapping
	if r.entry.Given() {
		entry = document.Value{Node: withEdges(r.entry.Node, strconv.Itoa(edges))}.Mapping(requestExample)
	}
	m, given := r.Model, func(name string) bool { return entry.Get(name).Given() }
	if m.Name == "fixed-degree" && !given("degrees") {
		m = model.OnNetworks()[0]
	}
	var defaults model.FitDefaults
	if m.Search != nil {
		defaults = m.Search(model.Network{N: n, Edges: edges, Given: given})
	}
	if c.Model = m.Name; r.Name != m.Name {
		c.Name = r.Name
	}
	values := model.Values{}
	for _, p := range m.Parameters {
		switch v := entry.Get(p.Name); {
		case v.Given() && isRange(v, p):
			c.Axes = append(c.Axes, readDesignAxis(v, p, n))
		case v.Given():
			values[p.Name] = readValue(v, p, n)
		case defaults.Ranges[p.Name] != nil:
			c.Axes = append(c.Axes, intervalAxis(p.Name, defaults.Ranges[p.Name]))
		case defaults.Matched == p.Name:
			c.Matched = p.Name
		case defaults.Fixed[p.Name] != nil:
			values[p.Name] = defaults.Fixed[p.Name]
		case m.Search == nil && p.Default == nil && !p.Optional && !p.Integer && p.Max-p.Min < math.MaxFloat32:
			c.Axes = append(c.Axes, intervalAxis(p.Name, []float64{p.Min, p.Max}))
		}
		if len(c.Axes) > maxAxes {
			document.Fail(0, "at most %d parameters can be searched; give %s a single number", maxAxes, p.Name)
		}
	}
	if c.fix(entry.Value, m, values); m.Built == nil {
		checkCorners(entry.Value, m, n, c)
	}
	return c, nil
}

// withEdges copies the values of a node, with a number for the word edges.
func withEdges(node *yaml.Node, edges string) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	copied := *node
	copied.Value, copied.Content = edgesWord.ReplaceAllString(node.Value, edges), slices.Clone(node.Content)
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 1 {
			copied.Content[i] = withEdges(child, edges)
		}
	}
	return &copied
}
