package citation

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"Subject to clause 9.2, the Buyer pays.":                      "clause 9.2",
		"See Sections\u00a04.1 (a), (b) and 7 (Fees) of this Deed":    "section 4.1(a)|section 4.1(b)|section 7 Fees",
		"under sub-clause 4, (b) the Buyer":                           "clause 4",
		"in clause 3 and 30 days later":                               "clause 3",
		"Paragraphs 2.1 to 2.4 of Schedule 3":                         "paragraph 2.1 external|paragraph 2.4 external|schedule 3",
		"section 2 or section 6 of the Bribery Act 2010":              "section 2 external|section 6 external",
		"GDPR Article 28 and Article 6 GDPR":                          "article 28 external|article 6 external",
		"Article IV in full, Exhibit B and clause 2 of the Agreement": "article IV|exhibit B|clause 2",
		"This Section Applies to the intersection 4 and any clause.":  "",
	} {
		var got []string
		for _, c := range Find(text) {
			if !strings.HasSuffix(c.Number, Normal(text[c.From:c.To])) {
				t.Errorf("%q: %s is not at %q", text, c.Number, text[c.From:c.To])
			}
			words := c.Kind + " " + c.Number + " " + c.Title
			if c.External {
				words += "external"
			}
			got = append(got, strings.TrimSpace(words))
		}
		if got := strings.Join(got, "|"); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}
