package ooxml

import "strings"

// Rewrite passes each start tag of some XML through change, which may return ""
// to drop the element.
func Rewrite(xml string, change func(name, tag string) string) string {
	var out strings.Builder
	done := 0
	for s := (Scanner{Source: xml}); s.Next(); {
		if s.Token != Start && s.Token != Empty {
			continue
		}
		if tag := change(s.Name, s.Raw()); tag != s.Raw() {
			out.WriteString(xml[done:s.From] + tag)
			if tag == "" {
				s.Element()
			}
			done = s.To
		}
	}
	if done == 0 {
		return xml
	}
	return out.String() + xml[done:]
}
