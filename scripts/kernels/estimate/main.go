// Command estimate prints llvm-mca's estimates for the main loop of each NEON kernel, as a Markdown table.
// It needs llvm-mca, llvm-nm and llvm-objdump on the PATH, from an LLVM that models Neoverse V2.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	cores    = []string{"apple-m1", "neoverse-v2"}
	packages = []string{"spectral/eigen", "spectral/vector", "spectral/eigen/lanczos/internal/lanes", "spectral/embedding"}

	kernelSymbol = regexp.MustCompile(`specgrid/\S+\.(\w+)NEON\.abi0`)
	instruction  = regexp.MustCompile(`(?m)^ *([0-9a-f]+):\s+([^<\n]+)`)
	branch       = regexp.MustCompile(`^b\.\w+\s+0x([0-9a-f]+)`)
	relative     = regexp.MustCompile(`^(b\.\w+\s+|adrp\s+\w+, )0x\w+`)
	arithmetic   = regexp.MustCompile(`(?m)^(f\w+|add|and|cnt|eor|ushr)\s+v`)
	multiplyAdd  = regexp.MustCompile(`(?m)^fml[as]\s`)
	totalCycles  = regexp.MustCompile(`Total Cycles:\s+(\d+)`)
)

func main() {
	log.SetFlags(0)
	folder, err := os.MkdirTemp("", "estimate")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()

	// The peak of a core is its rate on multiply-adds that do not wait for each other.
	const chains = 30
	var independent string
	for i := range chains {
		independent += fmt.Sprintf("fmla v%d.2d, v30.2d, v31.2d\n", i)
	}
	peak := map[string]float64{}
	for _, core := range cores {
		peak[core] = chains / cycles(core, independent)
		fmt.Printf("The model of %s peaks at %.1f multiply-adds of two float64s a cycle.\n", core, peak[core])
	}
	fmt.Printf("\nEstimates, not measurements: cycles for a turn of the loop, and its multiply-adds as a share of the peak.\n\n")
	fmt.Printf("| Kernel | Multiply-adds | Other arithmetic | %s |\n|---|---|---|---|---|\n", strings.Join(cores, " | "))
	binary := filepath.Join(folder, "test")
	for _, name := range packages {
		run("", "go", "test", "-C", "../..", "-c", "-vet=off", "-o", binary, "./"+name)
		for _, symbol := range kernelSymbol.FindAllStringSubmatch(run("", "llvm-nm", binary), -1) {
			if !strings.HasPrefix(symbol[0], "specgrid/"+name+".") {
				continue
			}
			loop := mainLoop(run("", "llvm-objdump", "--no-show-raw-insn", "--disassemble-symbols="+symbol[0], binary))
			fused := count(multiplyAdd, loop)
			fmt.Printf("| %s | %d | %d |", symbol[1], fused, count(arithmetic, loop)-fused)
			for _, core := range cores {
				turn := cycles(core, loop)
				fmt.Printf(" %.1f", turn)
				if fused > 0 {
					fmt.Printf(", %.0f%%", 100*float64(fused)/turn/peak[core])
				}
				fmt.Print(" |")
			}
			fmt.Println()
		}
	}
}

// mainLoop returns the innermost loop that has the most arithmetic.
func mainLoop(listing string) (best string) {
	var addresses, lines []string
	lastEnd := -1
	for i, match := range instruction.FindAllStringSubmatch(listing, -1) {
		// llvm-mca follows no branch, and refuses an address that is out of its reach.
		addresses, lines = append(addresses, match[1]), append(lines, relative.ReplaceAllString(match[2], "${1}0"))
		target := branch.FindStringSubmatch(match[2])
		if target == nil {
			continue
		}
		if start := slices.Index(addresses, target[1]); start > lastEnd {
			loop := strings.Join(lines[start:], "\n")
			if lastEnd = i; count(arithmetic, loop) > count(arithmetic, best) {
				best = loop
			}
		}
	}
	return best
}

func count(pattern *regexp.Regexp, loop string) int { return len(pattern.FindAllString(loop, -1)) }

func cycles(core, loop string) float64 {
	const turns = 200
	report := run(loop, "llvm-mca", "-mtriple=aarch64", "-mcpu="+core, fmt.Sprint("-iterations=", turns), "-all-views=false", "-summary-view")
	total, err := strconv.ParseFloat(totalCycles.FindStringSubmatch(report)[1], 64)
	if err != nil {
		log.Panic(err)
	}
	return total / turns
}

// run returns a program's output. A warning ends the command, since LLVM only warns of a core that it does not know.
func run(input, program string, arguments ...string) string {
	var warnings strings.Builder
	command := exec.Command(program, arguments...)
	command.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	command.Stdin, command.Stderr = strings.NewReader(input), &warnings
	output, err := command.Output()
	if err != nil || program == "llvm-mca" && warnings.Len() > 0 {
		log.Panicf("%s: %v\n%s", program, err, &warnings)
	}
	return string(output)
}
