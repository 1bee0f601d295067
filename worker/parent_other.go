//go:build !unix

package worker

import "os"

func parentsPipe() *os.File { return os.Stdin }
