package study

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"specgrid/sim/design"
	"specgrid/spectral/graph/format"
)

// listSuffix marks a JSON list of {"path", "name", "rows", "columns", "tag"}, which stands for its files and folders. The Python
// and R packages pass one, since a graph's name need not be a possible file name, and a command line cannot hold a large cohort.
const listSuffix = ".specgrid-list.json"

// source is a file to read: its path, or "-" for standard input, and its name in the results.
type source struct {
	Path, Name string
	// Rows and Columns are the names of a matrix in a list, if it has any.
	Rows, Columns []string
	// Tag is passed on to the commands that ask for the vertices.
	Tag string
	// err says why an entry of the user's list stands for no file.
	err error
	// found says that a folder or a pattern gave the file.
	found bool
}

// finder turns the user's list into files. Listed files keep their order, and those of a folder or a pattern are sorted.
type finder struct {
	*design.Files
	ignore func(path string) bool
	others []os.FileInfo

	sources []source
	// skipped names the entries of folders that are not read.
	skipped []string
	// unclearOrder is set if the user may have had the sorted files in mind in another order.
	unclearOrder error
}

func findFiles(files *design.Files, ignore func(path string) bool) (*finder, error) {
	f := &finder{Files: files, ignore: ignore}
	for _, path := range files.Others {
		if info, err := os.Stat(path); err == nil {
			f.others = append(f.others, info)
		}
	}
	for _, name := range files.Listed {
		if !strings.HasSuffix(name, listSuffix) {
			f.add(name)
		} else if err := f.addList(resolve(f.Dir, name)); err != nil {
			return nil, err
		}
		if len(f.sources) > maxFiles {
			return nil, fmt.Errorf("the networks pass the limit of %d files; split them", maxFiles)
		}
	}
	if files.FromShell && f.unclearOrder == nil {
		f.unclearOrder = checkShellOrder(files.Listed)
	}
	// A folder or a pattern adds only the files that are not there otherwise.
	taken := map[string]bool{}
	for _, s := range f.sources {
		taken[filepath.Clean(s.Path)] = taken[filepath.Clean(s.Path)] || !s.found
	}
	f.sources = slices.DeleteFunc(f.sources, func(s source) bool {
		repeated := s.found && taken[filepath.Clean(s.Path)]
		taken[filepath.Clean(s.Path)] = true
		return repeated
	})
	f.skipped = slices.DeleteFunc(f.skipped, func(name string) bool { return taken[resolve(f.Dir, name)] })
	if len(f.sources) == 0 {
		return nil, fmt.Errorf("%s is another input or a result, and no network", files.Listed[0])
	}
	return f, nil
}

// add adds a file, a folder or a pattern.
func (f *finder) add(name string) {
	if name == "-" {
		f.sources = append(f.sources, source{Path: name, Name: name})
		return
	}
	path := resolve(f.Dir, name)
	var paths, skipped []string
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.IsDir():
		// A workbook may hold both the networks and the subject table.
		if !f.isOther(path) || len(f.Listed) == 1 && strings.EqualFold(filepath.Ext(path), ".xlsx") {
			f.sources = append(f.sources, source{Path: path, Name: filepath.ToSlash(name)})
		}
		return
	case err == nil:
		paths, skipped, err = format.InFolder(path)
	case strings.ContainsAny(name, "*?["):
		paths, skipped, err = matches(f.Dir, name)
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("no such file or folder")
	}
	if paths = slices.DeleteFunc(paths, f.isOther); err == nil && len(paths) == 0 {
		err = errors.New("it holds or matches no network file; subfolders are read only through a pattern, such as study/sub-*/func")
	}
	if err != nil {
		f.sources = append(f.sources, source{Path: path, Name: name, err: fmt.Errorf("%s: %w", path, err)})
		return
	}
	nameOf := func(path string) string {
		if relative, err := filepath.Rel(f.Dir, path); err == nil && !filepath.IsAbs(name) {
			path = relative
		}
		return filepath.ToSlash(path)
	}
	slices.SortFunc(paths, compareNaturally)
	f.unclearOrder = cmp.Or(f.unclearOrder, checkSortedOrder(paths))
	for _, path := range paths {
		f.sources = append(f.sources, source{Path: path, Name: nameOf(path), found: true})
	}
	slices.SortFunc(skipped, compareNaturally)
	for _, path := range slices.DeleteFunc(skipped, f.isOther) {
		f.skipped = append(f.skipped, nameOf(path))
	}
}

// isOther says whether a file is another input of the study, or is to be ignored.
func (f *finder) isOther(path string) bool {
	if len(f.others) > 0 {
		info, err := os.Stat(path)
		if err == nil && slices.ContainsFunc(f.others, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			return true
		}
	}
	return f.ignore != nil && f.ignore(path)
}

// globQuoter makes a path match only itself.
var globQuoter = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")

// matches returns the visible files of a pattern. If it fits only folders, it returns what format.InFolder does for them.
func matches(dir, pattern string) (paths, skipped []string, err error) {
	all, err := filepath.Glob(resolve(globQuoter.Replace(dir), pattern))
	if err != nil {
		return nil, nil, errors.New("it is neither a file nor a valid pattern; close its brackets")
	}
	all = slices.DeleteFunc(all, func(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") })
	paths = slices.DeleteFunc(slices.Clone(all), func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	})
	if len(paths) > 0 {
		return paths, nil, nil
	}
	for _, folder := range all {
		files, others, err := format.InFolder(folder)
		if err != nil {
			return nil, nil, err
		}
		paths, skipped = append(paths, files...), append(skipped, others...)
	}
	return paths, skipped, nil
}

// addList adds the entries of a list. One without a name is like an entry of the user's own list.
func (f *finder) addList(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var entries []source
	if err := json.Unmarshal(content, &entries); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if len(entries) == 0 {
		return fmt.Errorf("%s lists no networks", path)
	}
	named := map[string]bool{}
	for _, entry := range entries {
		switch {
		case entry.Name == "":
			f.add(entry.Path)
		case named[entry.Name]:
			return fmt.Errorf("two networks have the name %q", entry.Name)
		default:
			named[entry.Name], f.sources = true, append(f.sources, entry)
		}
	}
	return nil
}
