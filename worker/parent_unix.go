//go:build unix

package worker

import (
	"os"
	"syscall"
)

// parentsPipe returns standard input in a form that Go's scheduler polls. A blocking read would keep one of the
// threads that may compute for up to 20 ms after every message.
func parentsPipe() *os.File {
	if syscall.SetNonblock(syscall.Stdin, true) != nil {
		return os.Stdin
	}
	return os.NewFile(uintptr(syscall.Stdin), os.Stdin.Name())
}
