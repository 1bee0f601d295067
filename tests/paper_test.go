package tests

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const (
	fiveModels = "{model: er, p: 0.3}, {model: dr, d: 4}, {model: grg, r: 0.3}, {model: ws, p: 0.3}, {model: ba, power: 1.2}"
	longName   = "connectome_of_the_second_longitudinal_study_sub-%02d_ses-baseline_task-rest_atlas-schaefer400_desc-thresholded.txt"
)

// wideStudies has each kind of study, with tables that are wide, long or full of long names.
var wideStudies = map[string]string{
	"selection":  "replicates: 120, n: [12, 16], criteria: [kl, l1-density, l1-cdf], reference: {graphs: 5}, generate: [" + fiveModels + "], candidates: [" + fiveModels + "]",
	"candidates": "replicates: 100, n: 12, criteria: [kl], reference: {graphs: 2}, generate: [{model: er, p: 0.3}], candidates: [" + manyCandidates() + "]",
	"estimation": "replicates: 10, n: [12, 14, 16, 18], criteria: [kl, l1-density, l1-cdf, likelihood], reference: {graphs: 20}, test: {resamples: 19}, " +
		"generate: [{model: er, p: [0.2, 0.3, 0.4], fit: {p: [0.15, 0.25, 0.35, 0.45]}}]",
	"networks":   "networks: 'networks/*sub-0[01]*', criteria: [l1-cdf, likelihood], reference: {graphs: 20}, test: {resamples: 19}, statistics: [triangles, largest]",
	"statistics": "replicates: 5, n: [12, 16], statistics: [triangles, largest], generate: [{model: er, p: {from: 0.1, to: 0.9, step: 0.025}}]",
	"density":    "replicates: 2, generate: [{model: bm, sizes: [5, 6, 7, 8, 9, 10], within: [0.81, 0.52, 0.63, 0.74, 0.45, 0.96], between: [0.2, 0.25]}]",
	"power":      "replicates: 3, n: 12, subjects: 5, compare: [{first: {model: ws, p: 0.2}, second: {model: bm, blocks: 2, within: 0.265, between: [0.137, 0.2]}}]",
	"cohort":     "networks: networks/, subjects: subjects.csv, tests: [group]",
}

func manyCandidates() (list string) {
	for i := range 16 {
		list += fmt.Sprintf("{model: er, name: a-rather-long-candidate-%d-of-many, p: %.2f},", i, 0.1+0.05*float64(i))
	}
	return list
}

// wideReports returns the folder that holds an output folder for each of wideStudies.
func wideReports(t *testing.T) string {
	dir := filepath.Dir(binary)
	runWideStudies.Do(func() {
		must(t, os.Mkdir(filepath.Join(dir, "networks"), 0o777))
		subjects := "file,group\n"
		for i := range 9 {
			edges := ""
			for v := range 12 {
				edges += fmt.Sprintf("%d %d\n%d %d\n", v, (v+1)%12, v, (v*v+i)%12)
			}
			writeFile(t, dir, filepath.Join("networks", fmt.Sprintf(longName, i)), edges)
			subjects += fmt.Sprintf(longName+",\"%s\"\n", i, []string{`\input{x}$&#%_^~ [a]*`, "é β 网\u202e", "``<|>--"}[i%3])
		}
		writeFile(t, dir, "subjects.csv", subjects)
		for kind, keys := range wideStudies {
			specgrid(t, dir, "run", writeFile(t, dir, kind+".yaml", "{kind: "+strings.Replace(kind, "candidates", "selection", 1)+", "+keys+"}"), "--out", kind)
		}
	})
	return dir
}

var runWideStudies sync.Once

func (b *tab) emulate(t *testing.T, media, scheme string, width int64) {
	t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media: media, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	must(t, err)
	b.do(t, chromedp.EmulateViewport(width, 800))
}

func TestEveryColumnShowsOnScreenAndOnPaper(t *testing.T) {
	t.Parallel()
	b, dir := openTab(t, "about:blank"), wideReports(t)
	for kind := range wideStudies {
		t.Run(kind, func(t *testing.T) {
			b.do(t, chromedp.Navigate(fileAddress(dir, kind, "report.html")))
			b.expect(t, `document.querySelector("h1 + #findings li").textContent.match(/\d/) !== null`)
			// 643 px is A4 less margins of 2 cm.
			for media, widths := range map[string][]int64{"screen": {390, 740}, "print": {643}} {
				for _, width := range widths {
					b.emulate(t, media, "dark", width)
					b.expect(t, fmt.Sprintf(`[...document.querySelectorAll("html, .listing, .narrow")].every(e => e.scrollWidth <= e.clientWidth) // %s %d`, media, width),
						`[...document.querySelectorAll("td")].every(e => parseFloat(getComputedStyle(e).fontSize) >= 9.5)`,
						`[...document.querySelectorAll("text")].every(e => !e.getBoundingClientRect().width || e.getAttribute("font-size") * Math.hypot(e.getScreenCTM().a, e.getScreenCTM().b) >= 9.5)`,
						fmt.Sprintf(`(getComputedStyle(document.body).backgroundColor === "rgb(26, 26, 26)") === %t`, media == "screen"))
				}
			}
			if kind == "selection" || kind == "estimation" || kind == "networks" {
				b.checkPrinted(t)
			}
		})
	}
}

// checkPrinted looks for the numbers of each row and the names of their columns, in order, in the text of the printed pages.
func (b *tab) checkPrinted(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("no pdftotext")
	}
	// An emulated screen would hold for the PDF too.
	b.emulate(t, "print", "dark", 643)
	// Figures are slow to print, and hold the same numbers.
	rows := evaluate[[]string](t, b, `document.getElementById("figures").remove(), [...document.querySelectorAll("tr")].map(row =>
		[...row.querySelectorAll("td:not(.label), th:not(.label, [hidden])")].map(cell => cell.textContent).join(""))`)
	for _, paper := range []chromedp.PaperSize{chromedp.PaperA4, chromedp.PaperLetter} {
		pdf, err := chromedp.Run(b.ctx, chromedp.PrintToPDF(chromedp.PDFPaper(paper)))
		must(t, err)
		extract := exec.Command("pdftotext", "-raw", "-", "-")
		extract.Stdin = bytes.NewReader(pdf)
		out, err := extract.Output()
		must(t, err)
		text := strings.Join(strings.Fields(string(out)), "")
		for _, row := range rows {
			var found bool
			if _, text, found = strings.Cut(text, strings.ReplaceAll(row, " ", "")); !found {
				t.Fatalf("on %v, the row %q is missing from\n%s", paper, row, out)
			}
		}
	}
}

func TestTablesCompileInOneRunAndStayOnThePage(t *testing.T) {
	if t.Parallel(); exec.Command("pdflatex", "--version").Run() != nil || exec.Command("kpsewhich", "booktabs.sty").Run() != nil {
		t.Skip("no pdflatex with booktabs")
	}
	dir, body := wideReports(t), `\includegraphics[width=\linewidth]{estimation/figures/rmse-er.pdf}\par`
	for kind := range wideStudies {
		body += `\input{` + kind + `/tables.tex}\clearpage`
	}
	for _, size := range []string{"10pt,letterpaper", "12pt,a4paper"} {
		cmd := exec.Command("pdflatex", "-halt-on-error", "-no-shell-escape", "-draftmode", "-jobname=paper",
			`\documentclass[`+size+`]{article}\usepackage{booktabs,graphicx}\begin{document}\noindent`+body+`\end{document}`)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil || regexp.MustCompile(`Overfull|Float too large|Rerun`).Match(out) {
			t.Errorf("%s: %v\n%s", size, err, out)
		}
	}
}
