package compose

import (
	"strings"

	"github.com/yuin/goldmark/util"
)

// Literal is the Markdown, on one line, that shows text exactly as it is.
func Literal(text string) string {
	var md strings.Builder
	for _, c := range []byte(text) {
		switch {
		case c == '\n':
			md.WriteString("<br>")
		case c == '\r':
		case util.IsPunct(c):
			md.Write([]byte{'\\', c})
		default:
			md.WriteByte(c)
		}
	}
	return md.String()
}
