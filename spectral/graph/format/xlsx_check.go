package format

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"specgrid/internal/lazy"
)

// Limits of a workbook.
const (
	maxWorkbookBytes = 512 << 20  // unpacked
	maxWorkbookCells = 50_000_000 // with the empty ones above and to the left of others
	maxSheets        = 10_000
	// maxHeldElements bounds the XML other than rows and cells, such as styles, which excelize holds whole.
	maxHeldElements = 2_000_000
)

// workbookCheck finds what excelize would let pass: it ends a sheet silently where the XML is damaged,
// and gives an empty cell for a formula that was never computed.
type workbookCheck struct {
	cells, held, sheets int
	// row and column are those of the last cell, and inCell counts the elements within it.
	row, column, inCell int
	open                string
	cellType            string
	formula, hasValue   bool
	// sharedBytes and sharedUses hold the length of each shared text, and the number of cells that show it.
	sharedBytes []int
	sharedUses  map[int64]int
	inShared    bool

	// part is the base name of the one being read. parts holds those of the relations by id, and relations the id of each sheet.
	part             string
	parts, relations map[string]string
	hidden           map[string]bool
	// uncomputed and zero hold, by part, the first formula without a value and the first whose value is 0 or empty.
	uncomputed, zero        map[string]string
	hasValueElement, isZero bool
	// stale is set if the writer asks that all formulas be computed on loading.
	stale bool
	// padsNumbers is set if a number format shows 1 as 01.
	padsNumbers bool
}

var paddedFormat = lazy.Regexp(`^("[^"]*"|\\.)*00+$`)

// checkFormulas refuses a sheet with a formula whose value is none, or the 0 that a writer stores in its place.
func (c *workbookCheck) checkFormulas(sheet string) error {
	part := c.parts[c.relations[sheet]]
	cell := c.uncomputed[part]
	if c.stale {
		cell = cmp.Or(cell, c.zero[part])
	}
	if cell == "" {
		return nil
	}
	return fmt.Errorf("the formula in cell %s was never computed; open the workbook in a spreadsheet program, recalculate it and save it", cell)
}

// describe takes what the workbook says of its sheets and formats.
func (c *workbookCheck) describe(element xml.StartElement) {
	attribute := func(name string) string { return xmlAttribute(element, name) }
	switch {
	case c.open == "sheet":
		c.hidden[attribute("name")] = attribute("state") == "hidden" || attribute("state") == "veryHidden"
		for _, a := range element.Attr {
			if a.Name.Local == "id" {
				c.relations[attribute("name")] = a.Value
			}
		}
	case c.open == "Relationship" && c.part == "workbook.xml.rels":
		c.parts[attribute("Id")] = path.Base(attribute("Target"))
	case c.open == "calcPr":
		c.stale = attribute("fullCalcOnLoad") == "1" || attribute("fullCalcOnLoad") == "true"
	case c.open == "numFmt":
		c.padsNumbers = c.padsNumbers || paddedFormat().MatchString(attribute("formatCode"))
	case c.open == "v":
		c.hasValueElement = true
	}
}

func checkWorkbook(archive *zipFile) (*workbookCheck, error) {
	packed, unpacked := float64(archive.whole.Size()), 0.0
	for _, part := range archive.File {
		unpacked += float64(part.UncompressedSize64)
	}
	unpacked = max(unpacked, packed)
	switch {
	case !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasSuffix(part.Name, "workbook.xml") }):
		return nil, errors.New("the file is a zip archive or a document, but no .xlsx workbook; unpack it, or save it as .xlsx or CSV")
	case unpacked > maxWorkbookBytes || unpacked > max(freeUnpackedBytes, maxUnpackRatio*packed):
		return nil, fmt.Errorf("the workbook unpacks to %.0f MiB, where the limit is %d MiB, or %d times its size up to %d MiB; save the sheet as CSV",
			unpacked/(1<<20), freeUnpackedBytes>>20, maxUnpackRatio, maxWorkbookBytes>>20)
	}
	c := &workbookCheck{sharedUses: map[int64]int{}, parts: map[string]string{}, relations: map[string]string{},
		hidden: map[string]bool{}, uncomputed: map[string]string{}, zero: map[string]string{}}
	for _, part := range archive.File {
		if !strings.HasSuffix(part.Name, ".xml") && !strings.HasSuffix(part.Name, ".rels") || strings.HasPrefix(part.Name, "customXml/") {
			continue
		}
		c.row, c.column, c.inCell, c.part = 0, 0, 0, path.Base(part.Name)
		r, err := part.Open()
		if err == nil {
			err = errors.Join(walkXML(r, new(int), c), r.Close())
		}
		if err != nil {
			return nil, fmt.Errorf("in the workbook's part %s: %s", shown(part.Name), err.Error()) // a line of it would mislead
		}
	}
	shownBytes := 0
	for i, size := range c.sharedBytes {
		shownBytes += size * c.sharedUses[int64(i)]
	}
	if shownBytes > maxWorkbookBytes {
		return nil, fmt.Errorf("the cells hold more text than the limit of %d MiB", maxWorkbookBytes>>20)
	}
	return c, nil
}

func (c *workbookCheck) text(text string) {
	if c.open == "v" {
		c.hasValue, c.isZero = true, c.formula && isZero(text)
	}
	if c.inShared {
		c.sharedBytes[len(c.sharedBytes)-1] += len(text)
	} else if c.open == "v" && c.cellType == "s" {
		index, _ := count(strings.TrimSpace(text))
		c.sharedUses[min(index, maxHeldElements)]++
	}
}

func (c *workbookCheck) end(name string) error {
	if c.open, c.inShared = "", c.inShared && name != "si"; name != "c" {
		return nil
	}
	if c.inCell = 0; c.formula && (c.isZero || !c.hasValue) {
		cells := c.uncomputed
		if c.hasValue || c.hasValueElement && c.cellType == "str" {
			cells = c.zero
		}
		if cells[c.part] == "" {
			cells[c.part], _ = excelize.CoordinatesToCellName(c.column, c.row)
		}
	}
	return nil
}

func (c *workbookCheck) start(element xml.StartElement) error {
	c.open = element.Name.Local
	c.describe(element)
	const usualInCell = 8
	switch place := xmlAttribute(element, "r"); {
	case c.open == "row":
		c.column = 0
		row, ok := count(place)
		if !ok {
			row = int64(c.row) + 1
		}
		if row <= int64(c.row) || row > excelize.TotalRows {
			return fmt.Errorf("row %d is out of order", row)
		}
		c.cells, c.row = c.cells+int(row)-c.row, int(row)
	case c.open == "c":
		column, _, err := excelize.CellNameToCoordinates(place)
		if err != nil || c.row == 0 { // without a place, or in the chain of calculation
			column = c.column + 1
		}
		if column <= c.column {
			return fmt.Errorf("cell %s is out of order", shown(place))
		}
		c.cells, c.column = c.cells+column-c.column, column
		c.inCell, c.formula, c.hasValue, c.cellType = 1, false, false, xmlAttribute(element, "t")
		c.hasValueElement, c.isZero = false, false
		if c.row == 0 {
			c.held++
		}
	case c.inCell > 0 && c.inCell < usualInCell:
		c.inCell, c.formula = c.inCell+1, c.formula || c.open == "f"
	case c.open == "sheetData": // links to other workbooks have several
		c.row = 0
	case c.open == "si":
		c.held, c.sharedBytes, c.inShared = c.held+1, append(c.sharedBytes, 0), true
	case c.open == "sheet":
		c.sheets++
	default:
		c.held++
	}
	switch {
	case c.cells > maxWorkbookCells:
		return fmt.Errorf("the sheets span more than the limit of %d cells", maxWorkbookCells)
	case c.sheets > maxSheets:
		return fmt.Errorf("there are more than the limit of %d sheets", maxSheets)
	case c.held > maxHeldElements:
		return fmt.Errorf("styles, texts and the like take more than the limit of %d XML elements; save the sheet as CSV", maxHeldElements)
	}
	return nil
}
