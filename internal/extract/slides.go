package extract

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// slides gives each slide in the order of the show: its text, tables, charts,
// diagrams and speaker's notes.
func (b *builder) slides(data []byte) error {
	archive, err := openZip(data)
	if err != nil {
		return err
	}
	show, err := openSlidePart(archive, "ppt/presentation.xml")
	if err != nil {
		return err
	}
	for i, entry := range show.root.FindElements("sldIdLst/sldId") {
		slide, err := openSlidePart(archive, show.target(entry).name)
		if err != nil {
			return fmt.Errorf("slide %d: %w", i+1, err)
		}
		lines, err := slide.lines(archive)
		if err != nil {
			return fmt.Errorf("slide %d: %w", i+1, err)
		}
		place := fmt.Sprintf("slide %d", i+1)
		if len(lines) == 0 && slide.root.FindElement(".//pic") != nil {
			b.notef("%s is a picture with no text", place)
		}
		if shown := slide.root.SelectAttrValue("show", ""); shown == "0" || shown == "false" {
			place += " (hidden)"
		}
		if err := b.add(place, strings.Join(lines, "\n")); err != nil {
			return err
		}
	}
	return nil
}

type slidePart struct {
	root      *etree.Element
	relations []relation
}

type relation struct{ id, kind, name string }

func openSlidePart(archive *zip.Reader, name string) (*slidePart, error) {
	root, err := readXML(archive, name)
	if err != nil {
		return nil, err
	}
	part := &slidePart{root: root}
	folder, file := path.Split(name)
	relations, err := readXML(archive, folder+"_rels/"+file+".rels")
	if errors.Is(err, fs.ErrNotExist) {
		return part, nil
	} else if err != nil {
		return nil, err
	}
	for _, r := range relations.ChildElements() {
		if r.SelectAttrValue("TargetMode", "") == "External" {
			continue
		}
		target, absolute := strings.CutPrefix(r.SelectAttrValue("Target", ""), "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		part.relations = append(part.relations, relation{r.SelectAttrValue("Id", ""), path.Base(r.SelectAttrValue("Type", "")), target})
	}
	return part, nil
}

func readXML(archive *zip.Reader, name string) (*etree.Element, error) {
	data, err := fs.ReadFile(archive, name)
	if err != nil {
		return nil, err
	}
	doc := etree.NewDocument()
	if err := doc.ReadFromBytes(data); err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	if doc.Root() == nil {
		return nil, fmt.Errorf("%s is empty", name)
	}
	return doc.Root(), nil
}

// target follows an element's r:id, whatever prefix the file gives it.
func (p *slidePart) target(e *etree.Element) relation {
	for _, attr := range e.Attr {
		for _, r := range p.relations {
			if attr.Space != "" && attr.Key == "id" && attr.Value == r.id {
				return r
			}
		}
	}
	return relation{}
}

func (p *slidePart) lines(archive *zip.Reader) ([]string, error) {
	lines := shapeLines(p.root)
	var notes []string
	for _, r := range p.relations {
		if r.kind != "notesSlide" && r.kind != "chart" && r.kind != "diagramData" {
			continue
		}
		root, err := readXML(archive, r.name)
		if err != nil {
			return nil, err
		}
		if r.kind == "notesSlide" {
			notes = shapeLines(root)
		} else {
			lines = append(lines, shapeLines(root)...)
		}
	}
	if len(notes) > 0 {
		lines = append(lines, "Speaker's notes: "+strings.Join(notes, "\n"))
	}
	return lines, nil
}

// shapeLines gives a line for each paragraph, table row and chart series under e.
func shapeLines(e *etree.Element) []string {
	switch e.Tag {
	case "Fallback": // repeats its sibling for older readers
		return nil
	case "p":
		return slideParagraph(e)
	case "tr":
		var cells []string
		for _, cell := range e.SelectElements("tc") {
			cells = append(cells, strings.Join(shapeLines(cell), "\n"))
		}
		return []string{tableRow(cells)}
	case "ser":
		return []string{tableRow(chartValues(e, "cat", "xVal")), tableRow(chartValues(e, "val", "yVal"))}
	}
	var lines []string
	for _, child := range e.ChildElements() {
		lines = append(lines, shapeLines(child)...)
	}
	return lines
}

func slideParagraph(p *etree.Element) []string {
	var text strings.Builder
	indent := 0
	for _, child := range p.ChildElements() {
		switch t := child.SelectElement("t"); {
		case child.Tag == "pPr":
			indent, _ = strconv.Atoi(child.SelectAttrValue("lvl", "0")) // unindented if it is no number
		case child.Tag == "br":
			text.WriteByte('\n')
		case t != nil && child.SelectAttrValue("type", "") != "slidenum":
			text.WriteString(t.Text())
		}
	}
	if strings.TrimSpace(text.String()) == "" {
		return nil
	}
	return []string{strings.Repeat("  ", min(max(indent, 0), 8)) + text.String()}
}

// chartValues is the series' name followed by its cached values on one axis.
func chartValues(series *etree.Element, axes ...string) []string {
	values := []string{"Chart series"}
	if name := series.FindElement("tx//v"); name != nil {
		values[0] += " " + name.Text()
	}
	for _, axis := range axes {
		for _, v := range series.FindElements(axis + "//pt/v") {
			values = append(values, v.Text())
		}
	}
	return values
}
