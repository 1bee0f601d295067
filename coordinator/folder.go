package coordinator

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"specgrid/coordinator/store"
	"specgrid/internal/safefile"
	"specgrid/proto"
	"specgrid/sim/design"
	"specgrid/sim/model"
)

// ErrOtherStudy says that an output folder holds the results of another study file.
var ErrOtherStudy = errors.New("the folder holds another study")

// ownFiles recognises the files that a run writes beside its store.
var ownFiles = map[string]safefile.Recogniser{
	statusFile:     safefile.Whole(func(data []byte) bool { return hasKeys(data, "study", "state", "host", "pid", "updated") }),
	proto.JoinFile: safefile.Whole(func(data []byte) bool { return hasKeys(data, "address", "certificate", "secret") }),
	keyFile:        safefile.StartsWith("-----BEGIN PRIVATE KEY-----\n"),
}

func hasKeys(data []byte, keys ...string) bool {
	var object map[string]json.RawMessage
	return json.Unmarshal(data, &object) == nil && !slices.ContainsFunc(keys, func(key string) bool { return object[key] == nil })
}

func writeOwn(dir, name string, mode os.FileMode, data []byte) error {
	return ownFiles[name].Replace(filepath.Join(dir, name), mode, data)
}

// Used says whether a run has used the folder.
func Used(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, store.FileName))
	return err == nil
}

// Wrote reports whether a file in an output folder is the store, or another of a run's own.
func Wrote(path string) bool {
	return filepath.Base(path) == store.FileName || ownFiles[filepath.Base(path)].Owns(path)
}

// checkFolder returns safefile.ErrForeign if the run could change a file of the user's.
func (c Config) checkFolder() error {
	for _, name := range []string{statusFile, proto.JoinFile, keyFile} {
		own, path := ownFiles[name], filepath.Join(c.Dir, name)
		// Even a run that does not listen marks a join file as finished.
		if c.Listen == "" && name != statusFile && (name == keyFile || !own.Owns(path)) {
			continue
		}
		if !Used(c.Dir) {
			own = nil
		}
		if err := own.Check(path); err != nil {
			return err
		}
	}
	return nil
}

// Locations identifies a study file by its path, both whole and from the output folder, so that the two can move together.
func Locations(file, dir string) (digests []string) {
	file, _ = filepath.Abs(file) // Without a working directory, the file could not have been read.
	dir, _ = filepath.Abs(dir)
	relative, _ := filepath.Rel(dir, file)
	for _, path := range []string{file, relative} {
		digests = append(digests, fmt.Sprintf("%.16x", sha256.Sum256([]byte(filepath.ToSlash(path)))))
	}
	return digests
}

// checkSameStudy accepts a study that is the stored one's file, however edited, or that shares a cell with it.
func (c Config) checkSameStudy(storedJSON []byte) error {
	stored, err := decodeStudy(storedJSON)
	if err != nil {
		return err
	}
	name := func(c design.Cell) string {
		if c.Network != nil {
			return string(c.Network.Hash[:])
		}
		if m, builtIn := model.Lookup(c.Model); builtIn {
			return fmt.Sprint(c.Model, c.N, m.Format(c.Values))
		}
		return fmt.Sprint(c.Model, c.N, c.Values)
	}
	cells := map[string]bool{}
	for _, cell := range stored.Cells {
		cells[name(cell)] = true
	}
	s := c.Plan.Study
	if slices.ContainsFunc(s.Locations, func(l string) bool { return slices.Contains(stored.Locations, l) }) ||
		slices.ContainsFunc(s.Cells, func(c design.Cell) bool { return cells[name(c)] }) {
		return nil
	}
	return fmt.Errorf("%w, %.200q, which shares no cell or unchanged network with this one; choose another folder with --out. If it is the same study, "+
		"run it once with one of its old cells or networks", ErrOtherStudy, stored.Name)
}
