package report

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"specgrid/internal/text"
	"specgrid/sim/table"
)

const (
	latexHead = "% Tables from specgrid. They need \\usepackage{booktabs,graphicx}.\n"
	// A page of the class article holds floatLines of a table at 12 points, and lineCharacters of prose in each.
	floatLines, lineCharacters = 36, 66
)

// latex writes the listings as floats for \input, each of which fits a page.
func latex(t *table.Tables) []byte {
	var b bytes.Buffer
	b.WriteString(latexHead)
	floats := 0
	for _, whole := range limited(pageRows, append(slices.Clip(t.Listings), t.Details, t.Appendix)...) {
		for _, part := range split(legible(whole), math.Inf(1)) {
			caption := strings.TrimSpace(part.Title + ". " + partialNotice(t))
			for _, l := range pages(part, floatLines-proseLines(caption)-3) {
				float(&b, caption, l)
				// LaTeX can hold back only so many floats.
				if floats++; floats%16 == 0 {
					b.WriteString("\\clearpage\n")
				}
			}
		}
	}
	return b.Bytes()
}

func proseLines(s string) float64 { return float64(1 + len(latexText(s))/lineCharacters) }

// pages deals a listing's rows, and then its notes, to pages of so many lines.
func pages(l table.Listing, lines float64) (all []table.Listing) {
	blank, used := l, math.Inf(1)
	blank.Rows, blank.Notes = nil, nil
	withRoom := func(needed float64) *table.Listing {
		if used += needed; used > lines {
			all, used = append(all, blank), needed
		}
		return &all[len(all)-1]
	}
	for _, r := range l.Rows {
		needed := 1.0
		if r.Rule {
			needed += 0.5
		}
		page := withRoom(needed)
		page.Rows = append(page.Rows, r)
	}
	for _, note := range l.Notes {
		page := withRoom(proseLines(note))
		page.Notes = append(page.Notes, note)
	}
	return all
}

func float(b *bytes.Buffer, caption string, l table.Listing) {
	fmt.Fprintf(b, "\n\\begin{table}[htbp]\n\\centering\\small\\setlength{\\tabcolsep}{3pt}\n\\caption{%s}\\smallskip\n", latexProse(caption))
	if len(l.Rows) > 0 {
		// Shrink only a table that is wider than the text.
		b.WriteString("\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n")
		tabular(b, l)
		b.WriteString("}\\par\\smallskip\n")
	}
	for _, note := range l.Notes {
		fmt.Fprintf(b, "{\\raggedright\\footnotesize %s\\par}\n", latexProse(note))
	}
	b.WriteString("\\end{table}\n")
}

func tabular(b *bytes.Buffer, l table.Listing) {
	fmt.Fprintf(b, "\\begin{tabular}{%s%s}\n\\toprule\n", strings.Repeat("l", l.Labels), strings.Repeat("r", len(l.Header)-l.Labels))
	var titles []string
	rules, column := "", 1
	for _, band := range l.Bands {
		titles = append(titles, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, band.Columns, latexText(band.Title)))
		if band.Title != "" {
			rules += fmt.Sprintf(`\cmidrule(lr){%d-%d}`, column, column+band.Columns-1)
		}
		column += band.Columns
	}
	if len(titles) > 0 {
		fmt.Fprintf(b, "%s \\\\\n%s\n", strings.Join(titles, " & "), rules)
	}
	for i, r := range append([]table.ListingRow{{Entries: l.Header}}, l.Rows...) {
		if i == 1 || r.Rule {
			b.WriteString("\\midrule\n")
		}
		entries := make([]string, len(r.Entries))
		for j, entry := range r.Entries {
			entries[j] = latexText(entry)
			if i > 0 && j >= l.Labels {
				entries[j] = strings.ReplaceAll(entries[j], "-", "$-$")
			}
			if r.IsStrong(j) {
				entries[j] = `\textbf{` + entries[j] + `}`
			}
		}
		fmt.Fprintf(b, "%s \\\\\n", strings.Join(entries, " & "))
	}
	b.WriteString("\\bottomrule\n\\end{tabular}")
}

var latexEscapes = map[rune]string{
	'\\': `\textbackslash{}`, '^': `\textasciicircum{}`, '~': `\textasciitilde{}`,
	'<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`, '"': `\texttt{\char34}`, '`': `\textasciigrave{}`,
	'{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'²': `$^2$`, '…': `\dots{}`, '−': `$-$`,
	// At the start of a row these would be read as options of \\.
	'[': `{[}`, '*': `{*}`, '(': `{(}`,
}

var greek = strings.Fields(`\alpha \beta \gamma \delta \epsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o
	\pi \rho \varsigma \sigma \tau \upsilon \phi \chi \psi \omega`)

// latexProse is latexText in which a long word, such as a file's name, may break.
func latexProse(s string) string {
	words := strings.Split(s, " ")
	for i, word := range words {
		if words[i] = latexText(word); len(word) > 30 {
			var pieces []string
			for piece := range slices.Chunk([]rune(word), 8) {
				pieces = append(pieces, latexText(string(piece)))
			}
			words[i] = strings.Join(pieces, `\nobreak\hfil\allowbreak\hfilneg{}`)
		}
	}
	return strings.Join(words, " ")
}

// latexText makes s print as itself. A character that pdfLaTeX's default fonts lack is written as its code point.
func latexText(s string) string {
	var b strings.Builder
	for _, r := range text.Printable(s) {
		switch escape, special := latexEscapes[r]; {
		case special:
			b.WriteString(escape)
		case r >= 'α' && r <= 'ω':
			b.WriteString("$" + greek[r-'α'] + "$")
		case r <= unicode.MaxASCII, r >= 'À' && r <= 'ÿ' && !strings.ContainsRune("ÐÞðþ", r):
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, `\textless{}%U\textgreater{}`, r)
		}
	}
	return strings.ReplaceAll(b.String(), "--", "-{}-")
}
