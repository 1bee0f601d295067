package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"specgrid/internal/text"
	"specgrid/sim/table"
)

const (
	latexHead = "% Tables from specgrid. They need \\usepackage{booktabs,graphicx}.\n"
	latexRows = 45 // of one table, to stay on a page
)

// latex writes the listings as floats for \input. A notice, if any, ends every caption.
func latex(all []table.Listing, notice string) []byte {
	var b bytes.Buffer
	b.WriteString(latexHead)
	floats := 0
	for _, l := range all {
		for rows := range slices.Chunk(l.Rows, latexRows) {
			caption := strings.Join(slices.Concat([]string{l.Title + "."}, l.Notes, []string{notice}), " ")
			fmt.Fprintf(&b, "\n\\begin{table}[htbp]\n\\centering\\small\\setlength{\\tabcolsep}{3pt}\n\\caption{%s}\\smallskip\n", latexText(strings.TrimSpace(caption)))
			// Shrink only a table that is wider than the text.
			b.WriteString("\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n")
			tabular(&b, l, rows)
			b.WriteString("}\n\\end{table}\n")
			// LaTeX can hold back only so many floats.
			if floats++; floats%16 == 0 {
				b.WriteString("\\clearpage\n")
			}
		}
	}
	return b.Bytes()
}

func tabular(b *bytes.Buffer, l table.Listing, rows []table.ListingRow) {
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
	for i, r := range append([]table.ListingRow{{Entries: l.Header}}, rows...) {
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
	// At the start of a row these would be read as options of \\.
	'[': `{[}`, '*': `{*}`, '(': `{(}`,
}

var greek = strings.Fields(`\alpha \beta \gamma \delta \epsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o
	\pi \rho \varsigma \sigma \tau \upsilon \phi \chi \psi \omega`)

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
