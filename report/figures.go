package report

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"specgrid/internal/lazy"
	"specgrid/internal/safefile"
	"specgrid/report/figure"
	"specgrid/sim"
	"specgrid/sim/table"
)

const (
	// figuresOfASet bounds a report, whose study may have thousands of cells.
	figuresOfASet = 24

	captionsFile, captionsHeader = "captions.csv", "figure,caption\n"
)

var (
	ownFigure   = safefile.Whole(figure.Drew)
	ownCaptions = safefile.StartsWith(captionsHeader)
	extensions  = []string{".svg", ".pdf"}
	pageNumber  = lazy.Regexp(`-\d+$`)
)

// drawing is a figure with its SVG document.
type drawing struct {
	figure.Page
	svg []byte
}

// draw returns up to limit figures of each set, and the names of those left out.
func draw(t *table.Tables, limit int) (drawings []drawing, omitted []string, err error) {
	var all []figure.Page
	for _, set := range t.Figures {
		room := limit
		for _, f := range set {
			if room == 0 {
				omitted = append(omitted, f.Name)
				continue
			}
			if t.Partial() {
				f.Notices = append(slices.Clip(f.Notices), partialNotice(t))
			}
			pages, err := figure.Pages(f)
			if err != nil {
				return nil, nil, err
			}
			shown := min(len(pages), room)
			all, room = append(all, pages[:shown]...), room-shown
			if shown < len(pages) {
				omitted = append(omitted, "the rest of "+f.Name)
			}
		}
	}
	figure.Number(all)
	drawings = make([]drawing, len(all))
	return drawings, omitted, inParallel(len(all), func(i int) error {
		drawings[i] = drawing{all[i], all[i].SVG()}
		return nil
	})
}

func inParallel(count int, work func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for i := range count {
		group.Go(func() error { return work(i) })
	}
	return group.Wait()
}

// addFigures drafts each figure in dir as SVG and PDF.
func (d *Drafts) addFigures(dir string, drawings []drawing) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	safefile.Sweep(dir)
	each := make([]Drafts, len(drawings))
	err := inParallel(len(drawings), func(i int) error {
		stem := filepath.Join(dir, drawings[i].Name)
		pdf, err := drawings[i].PDF()
		if err != nil {
			return fmt.Errorf("draw %s.pdf: %w", stem, err)
		}
		return errors.Join(each[i].add(stem+".svg", ownFigure, safefile.Bytes(drawings[i].svg)), each[i].add(stem+".pdf", ownFigure, safefile.Bytes(pdf)))
	})
	for _, some := range each {
		d.drafts = append(d.drafts, some.drafts...)
	}
	return err
}

// addCaptions lists the figures with their captions. Those that only the earlier list holds are stale.
func (d *Drafts) addCaptions(dir string, drawings []drawing) error {
	path := filepath.Join(dir, captionsFile)
	if ownCaptions.Owns(path) {
		earlier, _ := os.ReadFile(path)
		rows, _ := csv.NewReader(bytes.NewReader(earlier)).ReadAll() // A damaged list removes nothing.
		for _, row := range rows {
			for _, extension := range extensions {
				old := filepath.Join(dir, filepath.Base(row[0]+extension))
				if !slices.ContainsFunc(drawings, func(f drawing) bool { return f.Name == row[0] }) && ownFigure.Owns(old) {
					d.stale = append(d.stale, old)
				}
			}
		}
	}
	return d.add(path, ownCaptions, func(w *bufio.Writer) error {
		_, err := w.WriteString(captionsHeader)
		rows := rowWriter{Writer: w}
		for _, f := range drawings {
			rows.write(table.Row{}.Text(f.Name, f.Caption))
		}
		return err
	})
}

// CheckFigures is CheckFolder for the folder of a study's figures.
func CheckFigures(dir string, plan *sim.Plan, used bool) error {
	var own safefile.Recogniser
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return own.Check(dir)
	}
	if used {
		own = ownFigure
	}
	planned := map[string]bool{}
	for _, name := range plan.Figures {
		planned[name] = true
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		// Letter case makes no difference on macOS and Windows.
		name := strings.ToLower(entry.Name())
		stem := strings.TrimSuffix(name, filepath.Ext(name))
		if slices.Contains(extensions, filepath.Ext(name)) && (planned[stem] || planned[pageNumber().ReplaceAllString(stem, "")]) {
			if err := own.Check(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	return err
}

// WriteFigures draws all the figures of t into dir.
func WriteFigures(dir string, t *table.Tables) error {
	var d Drafts
	defer d.Discard()
	drawings, _, err := draw(t, math.MaxInt)
	if err == nil {
		err = d.addFigures(dir, drawings)
	}
	if err != nil {
		return err
	}
	return d.Commit()
}

// CheckPlot finds the reasons that WritePlot would refuse a path for, before the wait for what it draws.
func CheckPlot(path string) error {
	if !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
		return errors.New("--plot needs a file name that ends in .svg or .pdf")
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("--plot names the folder %q, which does not exist", filepath.Dir(path))
	}
	return ownFigure.Check(path)
}

// WritePlot draws a figure of one panel. The extension of path, .svg or .pdf, chooses the format.
func WritePlot(path string, f table.Figure) (err error) {
	var content []byte
	if err := CheckPlot(path); err != nil {
		return err
	} else if strings.EqualFold(filepath.Ext(path), ".svg") {
		content = figure.Single(f).SVG()
	} else if content, err = figure.Single(f).PDF(); err != nil {
		return err
	}
	return ownFigure.Replace(path, 0o666, content)
}
