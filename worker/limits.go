package worker

import (
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/pbnjay/memory"
)

// AvailableMemory returns the least of the machine's memory, the limits of the process's cgroups, and what Slurm
// has allocated to its job.
func AvailableMemory() int64 {
	return leastMemory(int64(memory.TotalMemory()), os.DirFS("/"), os.Getenv)
}

// AvailableCores returns the least of the cores that the process may run on, the CPU quotas of its cgroups, and what
// Slurm has allocated to its job, which not every cluster enforces.
func AvailableCores() int { return leastCores(runtime.GOMAXPROCS(0), os.DirFS("/"), os.Getenv) }

func leastMemory(physical int64, root fs.FS, getenv func(string) string) int64 {
	limits := []int64{
		number(getenv("SLURM_MEM_PER_NODE")) << 20,
		number(getenv("SLURM_MEM_PER_CPU")) * number(getenv("SLURM_CPUS_ON_NODE")) << 20,
	}
	for _, read := range cgroups(root, "memory") {
		limits = append(limits, number(read("memory.max")), number(read("memory.high")), number(read("memory.limit_in_bytes")))
	}
	return least(physical, limits)
}

func leastCores(cores int, root fs.FS, getenv func(string) string) int {
	limits := []int64{number(getenv("SLURM_CPUS_ON_NODE"))}
	for _, read := range cgroups(root, "cpu") {
		quota, period, found := strings.Cut(read("cpu.max"), " ")
		if !found {
			quota, period = read("cpu.cfs_quota_us"), read("cpu.cfs_period_us")
		}
		if number(quota) > 0 && number(period) > 0 {
			limits = append(limits, (number(quota)-1)/number(period)+1)
		}
	}
	return int(least(int64(cores), limits))
}

// number returns 0 for "max" and for absence, which both mean no limit.
func number(text string) int64 {
	n, _ := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	return n
}

func least(amount int64, limits []int64) int64 {
	for _, limit := range limits {
		if limit > 0 {
			amount = min(amount, limit)
		}
	}
	return amount
}

// cgroups returns a reader of files for each cgroup, of version 1 or 2, in which a controller can limit the process.
// That includes every ancestor, as Slurm limits the job while the process sits in one of its steps.
func cgroups(root fs.FS, controller string) (readers []func(name string) string) {
	membership, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(membership)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		mount := "sys/fs/cgroup"
		if slices.Contains(strings.Split(fields[1], ","), controller) {
			mount = path.Join(mount, controller)
		} else if fields[1] != "" {
			continue
		}
		for dir, below := path.Clean("/"+fields[2]), ""; dir != below; dir, below = path.Dir(dir), dir {
			readers = append(readers, func(name string) string {
				text, _ := fs.ReadFile(root, path.Join(mount, dir, name))
				return string(text)
			})
		}
	}
	return readers
}
