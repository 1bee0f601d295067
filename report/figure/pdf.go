package figure

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas stands in for gonum's vgpdf, which garbles text outside ASCII and embeds the whole font in each file.
// It draws what figures use: straight paths, and text in the one typeface.
type pdfCanvas struct {
	doc           *fpdf.Fpdf
	width, height vg.Length
}

func newPDF(width, height vg.Length) pdfCanvas {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width.Points(), Ht: height.Points()}})
	// The library writes into the font's bytes while it takes the subset.
	doc.AddUTF8FontFromBytes("LiberationSans", "", bytes.Clone(liberationsansregular.TTF))
	doc.SetFont("LiberationSans", "", labelSize.Points())
	doc.AddPage()
	c := pdfCanvas{doc, width, height}
	c.emit("0 J 1 j") // butt caps, round joins
	return c
}

func (c pdfCanvas) bytes() ([]byte, error) {
	var b bytes.Buffer
	err := c.doc.Output(&b)
	return b.Bytes(), err
}

// emit writes PDF operators. Their origin, axes and unit are those of vg.
func (c pdfCanvas) emit(format string, operands ...any) {
	c.doc.RawWriteStr(fmt.Sprintf(format, operands...))
}

func (c pdfCanvas) Size() (x, y vg.Length)   { return c.width, c.height }
func (c pdfCanvas) Push()                    { c.emit("q") }
func (c pdfCanvas) Pop()                     { c.emit("Q") }
func (c pdfCanvas) SetLineWidth(w vg.Length) { c.emit("%.2f w", w) }
func (c pdfCanvas) Translate(p vg.Point)     { c.emit("1 0 0 1 %.2f %.2f cm", p.X, p.Y) }
func (c pdfCanvas) Scale(x, y float64)       { c.emit("%.5f 0 0 %.5f 0 0 cm", x, y) }
func (c pdfCanvas) Stroke(p vg.Path)         { c.paint(p, "S") }
func (c pdfCanvas) Fill(p vg.Path)           { c.paint(p, "f") }

func (c pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	c.emit("%.2f %.2f d", pattern, offset)
}

func (c pdfCanvas) SetColor(shade color.Color) {
	r, g, b, _ := shade.RGBA()
	c.emit("%.3[1]f %.3[2]f %.3[3]f RG %.3[1]f %.3[2]f %.3[3]f rg", float64(r)/0xffff, float64(g)/0xffff, float64(b)/0xffff)
}

func (c pdfCanvas) Rotate(angle float64) {
	sin, cos := math.Sincos(angle)
	c.emit("%.5f %.5f %.5f %.5f 0 0 cm", cos, sin, -sin, cos)
}

func (c pdfCanvas) paint(path vg.Path, operator string) {
	out := make([]byte, 0, 16*len(path))
	point := func(p vg.Point) []byte {
		return appendHundredths(append(appendHundredths(out, hundredths(p.X)), ' '), hundredths(p.Y))
	}
	for _, step := range path {
		switch step.Type {
		case vg.MoveComp:
			out = append(point(step.Pos), " m\n"...)
		case vg.LineComp:
			out = append(point(step.Pos), " l\n"...)
		case vg.CloseComp:
			out = append(out, "h\n"...)
		default:
			c.doc.SetErrorf("a figure holds a curved path")
		}
	}
	c.doc.RawWriteStr(string(out) + operator)
}

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.doc.SetFontSize(face.Font.Size.Points())
	c.doc.Text(at.X.Points(), (c.height - at.Y).Points(), text)
}

func (c pdfCanvas) DrawImage(vg.Rectangle, image.Image) { c.doc.SetErrorf("a figure holds an image") }
