package slurm

import "syscall"

var ownGroup *syscall.SysProcAttr
