package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// NFS turns flock into a lock on a range of bytes, which needs the file open for writing.
func TestFilesAreLockedOnlyWhenOpenForWriting(t *testing.T) {
	dir := realFolder(t)
	o, trace := traced(t, dir, []string{"-e", "trace=openat,flock"}, "run", writeFile(t, dir, "study.yaml", powerStudy), "--out", "out")
	o.expect(t, 0)
	locks := regexp.MustCompile(`flock\((\d+<.*>), LOCK_EX`).FindAllStringSubmatch(trace, -1)
	if len(locks) == 0 {
		t.Fatal("nothing was locked")
	}
	for _, lock := range locks {
		if !regexp.MustCompile(`O_(RDWR|WRONLY).* = ` + regexp.QuoteMeta(lock[1])).MatchString(trace) {
			t.Errorf("%s is locked, but not open for writing", lock[1])
		}
	}
}

func TestFileSystemsThatRefuseACall(t *testing.T) {
	for _, c := range []struct {
		call, errno, path string
		code              int
		message           string
	}{
		{"fsync", "EINVAL", "out", 0, ""},
		{"fsync", "EOPNOTSUPP", "out", 0, ""},
		{"openat", "EACCES", ".", 0, ""},
		{"fsync", "EIO", "out", 1, "input/output error"},
		{"flock", "ENOSYS", "out/.lock", 1, "must support flock"},
		{"mmap", "ENODEV", "out/store.db", 1, "a file system that can map files"},
		{"mmap", "ENOMEM", "out/store.db", 1, "ulimit -v"},
	} {
		t.Run(c.call+"-"+c.errno, func(t *testing.T) {
			dir := realFolder(t)
			if err := os.Mkdir(filepath.Join(dir, "out"), 0o777); err != nil {
				t.Fatal(err)
			}
			o, trace := traced(t, dir, []string{"-P", filepath.Join(dir, c.path), "-e", "trace=" + c.call, "-e", "inject=" + c.call + ":error=" + c.errno},
				"run", writeFile(t, dir, "study.yaml", powerStudy), "--out", "out")
			o.expect(t, c.code, c.message)
			if !strings.Contains(trace, "INJECTED") {
				t.Error("the call was never made")
			}
		})
	}
}
