package neon

import (
	"encoding/binary"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

// eachLine visits the lines of all the generated arm64 assembly.
func eachLine(t *testing.T, visit func(path, line string)) {
	root := os.DirFS("../../../spectral")
	err := fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_arm64.s") {
			return err
		}
		source, err := fs.ReadFile(root, path)
		for line := range strings.SplitSeq(string(source), "\n") {
			visit(path, line)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestWordsDisassembleToTheirComments(t *testing.T) {
	words := 0
	eachLine(t, func(path, line string) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0] != "WORD" {
			return
		}
		words++
		code, err := strconv.ParseUint(strings.TrimPrefix(fields[1], "$"), 0, 32)
		if err != nil {
			t.Fatal(err)
		}
		instruction, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, uint32(code)))
		if got := arm64asm.GNUSyntax(instruction); err != nil || !strings.HasSuffix(line, "// "+got) {
			t.Errorf("%s: %s is %q (%v)", path, line, got, err)
		}
	})
	if words == 0 {
		t.Error("found no words")
	}
	t.Log(words, "words")
}

// macOS and Windows own R18, and Go keeps the goroutine in R28.
func TestReservedRegistersAreLeftAlone(t *testing.T) {
	reserved := regexp.MustCompile(`\b(R18\w*|R2[789]|R30|g|RSP)\b`)
	eachLine(t, func(path, line string) {
		if reserved.MatchString(line) {
			t.Errorf("%s: %s", path, line)
		}
	})
}
