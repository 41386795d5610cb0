package cli

import (
	"encoding/xml"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"docket/web"
)

func TestTheManifestNamesFilesThatAreServed(t *testing.T) {
	manifest, stderr, status := run(t, "addin", "manifest", "--url", "https://Docket.example:8443/")
	var app struct {
		ID string `xml:"Id"`
	}
	if err := xml.Unmarshal([]byte(manifest), &app); err != nil || status != 0 || len(app.ID) != 36 {
		t.Fatalf("status %d, id %q, %v, %s", status, app.ID, err, stderr)
	}
	urls := regexp.MustCompile(`"https://docket\.example:8443/(addin[^"]*)"`).FindAllStringSubmatch(manifest, -1)
	for _, url := range urls {
		if _, err := fs.Stat(web.Files, strings.TrimSuffix(url[1], "/")); err != nil {
			t.Error(err)
		}
	}
	if other, _, _ := run(t, "addin", "manifest"); len(urls) != 7 || strings.Contains(other, app.ID) {
		t.Errorf("%d addresses, or two servers share an id", len(urls))
	}
	for _, url := range []string{"http://localhost:8086", "localhost:8086", "https://docket.example/addin"} {
		if _, _, status := run(t, "addin", "manifest", "--url", url); status != 2 {
			t.Errorf("--url %s: status %d", url, status)
		}
	}
}
