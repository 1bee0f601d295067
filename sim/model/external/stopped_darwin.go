package external

import "golang.org/x/sys/unix"

// stopped reports whether a signal has stopped the process.
func stopped(pid int) bool {
	const sstop = 4 // SSTOP in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && info.Proc.P_stat == sstop
}
