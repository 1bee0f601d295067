package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"specgrid/internal/document"
	"specgrid/sim/study"
)

// keyFlag is a flag that stands for a key of a study. It only keeps its text: the parser reads it.
type keyFlag struct {
	study.Argument
	key *study.Key
	// parent, if set, is the key in whose mapping this one stands.
	parent *study.Key
	texts  []string
}

func (f *keyFlag) addsToList() bool { return f.Form == study.List || f.Form == study.Entry }

func (f *keyFlag) Set(text string) error {
	if !f.addsToList() {
		f.texts = nil
	}
	f.texts = append(f.texts, text)
	return nil
}

func (f *keyFlag) String() string { return strings.Join(f.texts, ",") }

func (f *keyFlag) Type() string {
	if f.Form == study.Switch {
		return "bool"
	}
	return f.Placeholder
}

// keyFlags are the flags of a kind of study.
type keyFlags []*keyFlag

// addKeyFlags gives a command a flag for each argument that the keys declare.
func addKeyFlags(cmd *cobra.Command, keys study.Fields, parent *study.Key) (all keyFlags) {
	for _, key := range keys {
		for _, a := range key.Arguments {
			a.Name = cmp.Or(a.Name, key.Name)
			f := &keyFlag{Argument: a, key: key, parent: parent}
			flag := cmd.Flags().VarPF(f, a.Name, "", cmp.Or(a.Doc, key.Doc))
			if all = append(all, f); a.Form == study.Switch {
				flag.NoOptDefVal = "true"
			}
		}
		all = append(all, addKeyFlags(cmd, key.Keys, key)...)
	}
	return all
}

// parse returns the study that the flags describe, on these networks.
func (all keyFlags) parse(kind *study.Kind, name string, networks []string) (s *study.Study, err error) {
	keys, err := all.keys(networks)
	if err == nil {
		s, err = kind.FromKeys(name, document.Value{Node: keys})
	}
	// A value's line is the number of its flag, from 1.
	if mistake, ok := errors.AsType[*study.Error](err); ok && mistake.Line > 0 {
		f := all[mistake.Line-1]
		if mistake.Key == f.key.Name {
			mistake.Key = ""
		}
		return nil, fmt.Errorf("--%s: %s", f.Name, mistake.Text())
	} else if ok {
		return nil, errors.New(mistake.Message)
	}
	return s, err
}

// keys returns the mapping that a study file would hold in place of the flags.
func (all keyFlags) keys(networks []string) (*yaml.Node, error) {
	top := &yaml.Node{Kind: yaml.MappingNode}
	valueOf(top, study.Networks[0].Name, yaml.SequenceNode, 0).Content = scalars(networks, 0)
	for i, f := range all {
		if f.texts == nil {
			continue
		}
		mapping, line := top, i+1
		if f.parent != nil {
			for _, other := range all {
				if other.parent == f.parent && other.key.Required && other.texts == nil {
					return nil, fmt.Errorf("--%s needs --%s", f.Name, other.Name)
				}
			}
			mapping = valueOf(top, f.parent.Name, yaml.MappingNode, line)
		}
		if !f.addsToList() {
			valueOf(mapping, f.key.Name, yaml.ScalarNode, line).Value = f.texts[0]
			continue
		}
		items, err := f.items(line)
		if err != nil {
			return nil, err
		}
		list := valueOf(mapping, f.key.Name, yaml.SequenceNode, line)
		list.Content = append(list.Content, items...)
	}
	return top, nil
}

// items reads the texts of a flag that adds to a list.
func (f *keyFlag) items(line int) (items []*yaml.Node, err error) {
	defer func() {
		if mistake, ok := errors.AsType[*study.Error](err); ok {
			mistake.Line = line
		}
	}()
	defer document.Catch("", &err)
	column := 0
	for _, text := range f.texts {
		switch {
		case strings.TrimSpace(text) == "":
			document.Fail(line, "the value is empty")
		case f.Form == study.Entry:
			items = append(items, atLine(document.Read(text).Node, line))
		default:
			cells, err := csv.NewReader(strings.NewReader(text)).Read()
			if err != nil {
				document.Fail(line, "%v; put a name that holds a comma or a quotation mark in quotation marks, as in CSV", err)
			}
			// By their columns the parser sees that 0,5 may be one number.
			column++
			for _, item := range scalars(cells, line) {
				item.Column, column = column, column+len(item.Value)+1
				items = append(items, item)
			}
		}
	}
	return items, nil
}

// valueOf returns the value of a key in a mapping, and first adds the key if it is not there.
func valueOf(mapping *yaml.Node, key string, kind yaml.Kind, line int) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	value := &yaml.Node{Kind: kind, Line: line}
	mapping.Content = append(mapping.Content, scalars([]string{key}, line)[0], value)
	return value
}

func scalars(texts []string, line int) (nodes []*yaml.Node) {
	for _, text := range texts {
		nodes = append(nodes, &yaml.Node{Kind: yaml.ScalarNode, Value: text, Line: line})
	}
	return nodes
}

func atLine(node *yaml.Node, line int) *yaml.Node {
	node.Line = line
	for _, child := range node.Content {
		atLine(child, line)
	}
	return node
}
