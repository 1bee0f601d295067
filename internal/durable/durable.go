// Package durable makes the names of files outlast a power failure.
package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
)

// unflushable are the errors of a folder that this user cannot flush on this file system.
var unflushable = []error{syscall.EINVAL, syscall.EBADF, syscall.EROFS, errors.ErrUnsupported, fs.ErrPermission}

// SyncFolders flushes the entries of dir and of every folder above it, as any of them may be new.
func SyncFolders(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot flush a folder.
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return err
	}
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		folder, err := os.Open(dir)
		if err == nil {
			err = errors.Join(folder.Sync(), folder.Close())
		}
		if err != nil && !slices.ContainsFunc(unflushable, func(e error) bool { return errors.Is(err, e) }) {
			return err
		}
	}
	return nil
}
