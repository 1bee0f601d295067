package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"specgrid/sim/design"
	"specgrid/sim/kind/cohort"
	"specgrid/sim/network"
	"specgrid/sim/subjects"
)

// listSuffix marks a JSON list of {"path", "name"}, which stands for its files and folders. The Python and R packages
// pass one, since a graph's name need not be a possible file name, and a command line cannot hold a large cohort.
const listSuffix = ".specgrid-list.json"

// readList returns the files of a list. One without a name is known by its path.
func readList(path string) (sources []network.Source, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var entries []network.Source
	if err := json.Unmarshal(content, &entries); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("%s lists no networks", path)
	}
	named := map[string]bool{}
	for _, entry := range entries {
		switch {
		case entry.Name == "":
			files, err := filesAt(entry.Path)
			if err != nil {
				return nil, err
			}
			sources = append(sources, files...)
		case named[entry.Name]:
			return nil, fmt.Errorf("two networks have the name %q", entry.Name)
		default:
			named[entry.Name], sources = true, append(sources, entry)
		}
	}
	return sources, nil
}

// expandList puts the files of a list in its place, if a study names it as its only network.
func expandList(s *design.Study) (err error) {
	if s.Files == nil || len(s.Files.Sources) != 1 || !strings.HasSuffix(s.Files.Sources[0].Path, listSuffix) {
		return nil
	}
	s.Files.Sources, err = readList(s.Files.Sources[0].Path)
	if o, ok := s.Options.(*cohort.Options); ok && err == nil {
		arrangeCohort(s, o)
	}
	return err
}

// arrangeCohort sorts the networks by name, as a study file does, so that the order in which they were given changes
// no permutation. They keep their order if the subjects are matched by it.
func arrangeCohort(s *design.Study, o *cohort.Options) {
	sources := s.Files.Sources
	var names []string
	for i := range sources {
		if sources[i].Name == sources[i].Path {
			sources[i].Name = filepath.ToSlash(sources[i].Path)
		}
		names = append(names, sources[i].Name)
	}
	byOrder := slices.ContainsFunc(o.Table.Match, func(name string) bool { return subjects.SameName(name, subjects.ByOrder) })
	if !byOrder && !subjects.IsStack(names) {
		slices.SortFunc(sources, func(a, b network.Source) int { return strings.Compare(a.Name, b.Name) })
	}
	o.Locate(s, ".")
}
