//go:build unix

package slurm

import "syscall"

// ownGroup keeps from Slurm's commands the signals that a terminal or `timeout` sends to the whole process group.
var ownGroup = &syscall.SysProcAttr{Setpgid: true}
