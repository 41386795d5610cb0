package ooxml

import "strings"

// AddLists adds w:abstractNum and w:num elements to a numbering part, in which all
// of the first kind must come before the second.
func AddLists(part, abstracts, nums string) string {
	start, _, end := Split(part)
	var old strings.Builder
	for name, element := range Children(part) {
		if name == "w:num" {
			old.WriteString(element)
		}
	}
	return start + Content(part, "w:num", "w:numIdMacAtCleanup") + abstracts + old.String() + nums + end
}
