// Command reading measures how the time and memory of reading a graph file grow with its edges.
// It prints a Markdown table. Each file is read by a process of its own, which reports its own peak.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"specgrid/internal/cputime"
	"specgrid/spectral/graph/format"
)

// edgesPerVertex keeps the graphs equally sparse at every size.
const edgesPerVertex = 10

// layout writes a file: start gets the numbers of vertices and edges, vertex one number, and edge two.
type layout struct{ name, start, vertex, edge, end string }

var layouts = []layout{
	{name: "edge list", start: "# Nodes: %d Edges: %d\n", edge: "%d\t%d\n"},
	{name: "CSV with names", start: "# %d people, %d ties\nsource,target,weight\n", edge: "person %d,person %d,0.5\n"},
	{name: "Matrix Market", start: "%%%%MatrixMarket matrix coordinate pattern general\n%[1]d %[1]d %d\n", edge: "%d %d\n"},
	{name: "Pajek", start: "%% %[2]d arcs\n*Vertices %[1]d\n*Arcs\n", edge: "%d %d\n"},
	{name: "GML", start: "# %d %d\ngraph [\n", vertex: "node [ id %d ]\n", edge: "edge [ source %d target %d ]\n", end: "]\n"},
	{name: "GraphML", start: "<!-- %d %d -->\n<graphml><graph>\n", vertex: "<node id=\"n%d\"/>\n", edge: "<edge source=\"n%d\" target=\"n%d\"/>\n", end: "</graph></graphml>\n"},
}

func main() {
	read := flag.String("read", "", "read this `file` and print the seconds and bytes that it took")
	most := flag.Int("edges", 10_000_000, "the largest number of edges; the others are 10% and 30% of it")
	flag.Parse()
	var err error
	if *read != "" {
		err = measure(*read)
	} else {
		err = compare([]int{*most / 10, *most / 10 * 3, *most})
	}
	if err != nil {
		log.Fatal(err)
	}
}

func measure(path string) error {
	runtime.GOMAXPROCS(1) // as --threads 1 does
	began := cputime.Seconds()
	if _, err := format.ReadFile(path, format.Options{}); err != nil {
		return err
	}
	seconds := cputime.Seconds() - began
	// Sys never shrinks, so it is the most that the process has held.
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	_, err := fmt.Println(seconds, memory.Sys)
	return err
}

func compare(sizes []int) error {
	dir, err := os.MkdirTemp("", "specgrid-reading")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	path := filepath.Join(dir, "graph")
	fmt.Println("| Format | Edges | CPU seconds | Peak MB | ns an edge | Bytes an edge |\n|---|--:|--:|--:|--:|--:|")
	for _, l := range layouts {
		for _, edges := range sizes {
			if err := l.write(path, edges); err != nil {
				return err
			}
			cmd := exec.Command(self, "-read", path)
			cmd.Stderr = os.Stderr
			out, err := cmd.Output()
			var seconds, bytes float64
			if _, scanErr := fmt.Sscan(string(out), &seconds, &bytes); err != nil || scanErr != nil {
				return errors.Join(err, scanErr)
			}
			fmt.Printf("| %s | %d | %.2f | %.0f | %.0f | %.0f |\n", l.name, edges, seconds, bytes/1e6, 1e9*seconds/float64(edges), bytes/float64(edges))
		}
	}
	return nil
}

// write draws both ends of each edge at random, which is the worst order for the processor's caches.
func (l layout) write(path string, edges int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w, n, random := bufio.NewWriter(file), edges/edgesPerVertex, rand.New(rand.NewPCG(1, 1))
	fmt.Fprintf(w, l.start, n, edges)
	for v := 1; v <= n && l.vertex != ""; v++ {
		fmt.Fprintf(w, l.vertex, v)
	}
	for range edges {
		fmt.Fprintf(w, l.edge, 1+random.IntN(n), 1+random.IntN(n))
	}
	_, err = io.WriteString(w, l.end)
	return errors.Join(err, w.Flush(), file.Close())
}
