package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// repeatWindow is how long a second SIGINT counts as the first: `timeout` signals its command and then the whole group.
const repeatWindow = 250 * time.Millisecond

var errCtrlC = fmt.Errorf("%w by Ctrl-C", context.Canceled)

// untilSignal returns a context that ends on Ctrl-C, SIGTERM or SIGHUP. After that only Ctrl-C ends the process at once,
// since programs send the other two more than once, and jobs and model processes are still to be ended.
func untilSignal() context.Context {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		first := <-signals
		outliveReaders()
		if first == os.Interrupt {
			cancel(errCtrlC)
		} else {
			cancel(nil)
		}
		time.Sleep(repeatWindow)
		signal.Reset(os.Interrupt)
	}()
	return ctx
}

// outliveReaders makes a write to a closed pipe fail rather than end the process, until stop is called.
// The signal that ends `specgrid run | tee` ends tee first.
func outliveReaders() (stop func()) {
	ignored := make(chan os.Signal, 1)
	signal.Notify(ignored, syscall.SIGPIPE)
	return func() { signal.Stop(ignored) }
}
