package scrub

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"slices"
	"strings"

	"docket/internal/docx/ooxml"
)

// pictures removes what a JPEG or PNG says of its camera, place, date and author.
// The image itself is not touched.
func (s *scrubber) pictures() {
	for _, name := range s.pkg.Names() {
		contentType, err := s.pkg.ContentType(name)
		if s.check(err); !strings.HasPrefix(contentType, "image/") && !strings.Contains(name, "media/") {
			continue
		}
		data, err := s.pkg.Bytes(name)
		s.check(err)
		if plain := plainPNG(plainJPEG(data)); !bytes.Equal(plain, data) {
			s.pkg.Set(name, plain)
			s.note(Properties, "details of the picture "+name)
		}
	}
}

// The markers of a JPEG's segments.
const (
	exifOrXMP   = 0xE1
	photoshop   = 0xED
	jpegComment = 0xFE
	imageData   = 0xDA
)

const exifHeader = "Exif\x00\x00"

// plainJPEG is a JPEG without its metadata, but for which way is up. Any other
// file, and one that is damaged, comes back as it is.
func plainJPEG(data []byte) []byte {
	rest, ok := bytes.CutPrefix(data, []byte("\xFF\xD8"))
	plain := []byte("\xFF\xD8")
	for ok && len(rest) >= 4 && rest[0] == 0xFF {
		marker, end := rest[1], 2+int(binary.BigEndian.Uint16(rest[2:]))
		if marker == imageData {
			return append(plain, rest...)
		}
		if end < 4 || end > len(rest) {
			break
		}
		if exif, isExif := bytes.CutPrefix(rest[4:end], []byte(exifHeader)); isExif && marker == exifOrXMP {
			plain = append(plain, orientationSegment(exif)...)
		} else if marker != exifOrXMP && marker != photoshop && marker != jpegComment {
			plain = append(plain, rest[:end]...)
		}
		rest = rest[end:]
	}
	return data
}

// orientationSegment is a segment that has only the orientation of some Exif
// data, or nil if the picture is upright.
func orientationSegment(exif []byte) []byte {
	const orientationTag, entrySize, upright = 0x0112, 12, 1
	if len(exif) < 8 {
		return nil
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := exif[min(uint64(order.Uint32(exif[4:])), uint64(len(exif))):]
	if len(directory) < 2 {
		return nil
	}
	for n, entries := order.Uint16(directory), directory[2:]; n > 0 && len(entries) >= entrySize; n, entries = n-1, entries[entrySize:] {
		if turn := order.Uint16(entries[8:]); order.Uint16(entries) == orientationTag && turn != upright {
			// One directory, with one entry of one short, and no directory after it.
			const head = "\xFF\xE1\x00\x22" + exifHeader + "MM\x00\x2A\x00\x00\x00\x08" + "\x00\x01" + "\x01\x12\x00\x03\x00\x00\x00\x01"
			return append(binary.BigEndian.AppendUint16([]byte(head), turn), make([]byte, 6)...)
		}
	}
	return nil
}

const pngSignature = "\x89PNG\r\n\x1a\n"

var pngMetadata = []string{"tEXt", "zTXt", "iTXt", "eXIf", "tIME"}

// plainPNG is plainJPEG for a PNG.
func plainPNG(data []byte) []byte {
	const framing = 12 // a chunk's length, type and checksum
	rest, ok := bytes.CutPrefix(data, []byte(pngSignature))
	plain := []byte(pngSignature)
	for ok && len(rest) >= framing {
		end, kind := framing+uint64(binary.BigEndian.Uint32(rest)), string(rest[4:8])
		if end > uint64(len(rest)) {
			break
		}
		if !slices.Contains(pngMetadata, kind) {
			plain = append(plain, rest[:end]...)
		}
		if rest = rest[end:]; kind == "IEND" {
			return plain
		}
	}
	return data
}

// localPath finds a file's place on someone's computer or network.
var localPath = regexp.MustCompile(`(?i)\b[a-z]:\\|\\\\\w|\bfile:|(?:^|[\s"])/(?:Users|home|Volumes)/|\bMacintosh HD:`)

// pictureLabels are the attributes in which Word puts the file that a picture came from.
var pictureLabels = map[string][]string{
	"wp:docPr": {"name", "descr", "title"}, "pic:cNvPr": {"name", "descr", "title"}, "v:imagedata": {"o:title"}, "v:shape": {"alt"},
}

// withoutPaths is a tag without a path in its picture's name or description.
func (s *scrubber) withoutPaths(element, tag string) string {
	for _, attribute := range pictureLabels[element] {
		if label := ooxml.Attr(tag, attribute); localPath.MatchString(label) {
			s.note(Properties, "a picture's path: "+label)
			tag = ooxml.SetAttr(tag, attribute, "Picture")
		}
	}
	return tag
}
