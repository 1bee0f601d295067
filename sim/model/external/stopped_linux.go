package external

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// stopped reports whether a signal has stopped the process, or one that its main thread started, as a wrapper does.
func stopped(pid int) bool {
	// A process that cannot be read is not stopped.
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if strings.Contains(string(status), "\nState:\tT") {
		return true
	}
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pid))
	for field := range strings.FieldsSeq(string(children)) {
		if child, err := strconv.Atoi(field); err == nil && stopped(child) {
			return true
		}
	}
	return false
}
