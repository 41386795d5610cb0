package extract

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"

	"docket/internal/files"
	"docket/internal/settings"
)

// openZip opens an Office file within the limits. archive/zip refuses an entry
// that unpacks to more than it declares, so the declared sizes can be trusted.
func openZip(data []byte) (*zip.Reader, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the file is cut short or damaged: %w", err)
	}
	if limit := settings.MaxZipEntries; len(archive.File) > limit.Get() {
		return nil, fmt.Errorf("it has more than %d zip entries (%s)", limit.Get(), limit.Name)
	}
	room := uint64(settings.MaxUnpackedSize.Get())
	for _, entry := range archive.File {
		if entry.UncompressedSize64 > room {
			return nil, files.TooLarge("its unpacked content", settings.MaxUnpackedSize)
		}
		room -= entry.UncompressedSize64
	}
	return archive, nil
}

// officeFormat tells the Office formats apart by the folder of their parts.
func officeFormat(data []byte) (string, error) {
	archive, err := openZip(data)
	if err != nil {
		return "", err
	}
	byFolder := map[string]string{"word": "docx", "xl": "xlsx", "ppt": "pptx"}
	for _, entry := range archive.File {
		folder, _, _ := strings.Cut(strings.TrimPrefix(strings.ReplaceAll(entry.Name, `\`, "/"), "/"), "/")
		if format := byFolder[folder]; format != "" {
			return format, nil
		}
	}
	return "", ErrUnsupported
}

var cellEscapes = strings.NewReplacer("|", `\|`, "\r\n", "<br>", "\n", "<br>")

// tableRow writes cells as one line of a Markdown table.
func tableRow(cells []string) string {
	var line strings.Builder
	for _, cell := range cells {
		line.WriteString("| " + cellEscapes.Replace(strings.TrimSpace(cell)) + " ")
	}
	return line.String() + "|"
}
