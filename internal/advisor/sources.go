package advisor

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"docket/internal/fault"
	"docket/internal/fetch"
	"docket/internal/settings"
	"docket/schemas"
)

var maxSources = settings.Int("DOCKET_MAX_PRICINGS", 50)

const (
	uploadID = "uploaded://pricing"
	// mostRecalled and mostProposed bound the pricings that the user did not give.
	mostRecalled = 6
	mostProposed = 6
)

var urlPattern = regexp.MustCompile("(?i)https?://[^\\s<>\"`“”，。]+")

// urlsIn returns the URLs in a text, without the punctuation around them.
func urlsIn(text string) []string {
	found := urlPattern.FindAllString(strings.ReplaceAll(text, "](", "] ("), -1)
	for i, address := range found {
		for before := ""; address != before; {
			before, address = address, strings.TrimRight(address, ".,;:!?'’*]}")
			if strings.Count(address, ")") > strings.Count(address, "(") {
				address = strings.TrimSuffix(address, ")")
			}
		}
		found[i] = address
	}
	return found
}

// Open starts a case from a job's input, and the answer that it follows if there is one.
func Open(inquiry schemas.PricingInquiry, earlier *schemas.PricingAnswer, today string) (*Case, error) {
	c := &Case{Question: inquiry.Question, Today: today, Plan: schemas.PricingPlan{Actions: []schemas.PricingAction{}}}
	if earlier != nil {
		c.Earlier, c.Sources = conversation(*earlier), earlier.Pricings
	}
	c.addUploads(inquiry.Files)
	for _, address := range inquiry.URLs {
		c.addURL(address, schemas.ViaOption)
	}
	for _, address := range urlsIn(c.Question) {
		c.addURL(address, schemas.ViaQuestion)
	}
	if len(c.Sources) > maxSources.Get() {
		return nil, fault.Inputf("there are more pricings than the limit of %d; raise %s to allow it", maxSources.Get(), maxSources.Name)
	}
	return c, nil
}

func (c *Case) uploads() []schemas.PricingSource {
	return slices.DeleteFunc(slices.Clone(c.Sources), func(s schemas.PricingSource) bool { return !strings.HasPrefix(s.ID, uploadID) })
}

// addUploads numbers the files, unless there is only one in the whole conversation.
func (c *Case) addUploads(files []schemas.File) {
	before := len(c.Sources)
	for _, file := range files {
		if uploads := c.uploads(); !slices.ContainsFunc(uploads, func(s schemas.PricingSource) bool { return s.File.Ref == file.Ref }) {
			c.Sources = append(c.Sources, schemas.PricingSource{
				ID: fmt.Sprintf("%s/%d", uploadID, len(uploads)+1), File: file, Origin: schemas.OriginUpload, Read: c.Today, Via: schemas.ViaOption,
			})
		}
	}
	if len(c.Sources) > before && len(c.uploads()) == 1 {
		c.Sources[before].ID = uploadID
	}
}

func (c *Case) addURL(address, via string) {
	if !slices.ContainsFunc(c.Sources, func(s schemas.PricingSource) bool { return s.URL == address }) {
		c.Sources = append(c.Sources, schemas.PricingSource{ID: address, URL: address, Read: c.Today, Via: via})
	}
}

// Unread are the places in Sources of the URLs that nobody has fetched yet.
func (c *Case) Unread() []int {
	var places []int
	for i, source := range c.Sources {
		if source.File.Ref == "" && source.Problem == "" {
			places = append(places, i)
		}
	}
	return places
}

// Reading is what came of fetching a source.
type Reading struct {
	File    schemas.File
	Origin  string
	Caveats []string
	Problem string
}

// Adopt takes a reading for each of the unread sources, in their order.
func (c *Case) Adopt(readings []Reading) {
	for i, place := range c.Unread() {
		source, reading := &c.Sources[place], readings[i]
		source.File, source.Origin, source.Caveats, source.Problem = reading.File, reading.Origin, reading.Caveats, reading.Problem
	}
}

// Unanswerable is the problem with a source that cannot be done without, or
// nothing. A URL in a question can be, if there is another pricing: it may be the buyer's own site.
func (c *Case) Unanswerable() string {
	for _, source := range c.Sources {
		if source.Problem != "" && (source.Via == schemas.ViaOption || len(c.pricings) == 0) {
			return source.Problem
		}
	}
	return ""
}

// Recall returns the pricings seen before whose vendor the question names, unless the user gave one of that vendor's.
func (c *Case) Recall(seen []schemas.PricingSource) []schemas.PricingSource {
	var recalled []schemas.PricingSource
	question := urlPattern.ReplaceAllString(c.Question, " ")
	for _, source := range seen {
		held := slices.ContainsFunc(c.Sources, func(s schemas.PricingSource) bool {
			return s.ID == source.ID || fold(vendor(s.Name)) == fold(vendor(source.Name)) || isSiteOf(s.URL, source.Name)
		})
		if !held && mentions(question, vendor(source.Name)) && len(recalled) < mostRecalled {
			recalled = append(recalled, source)
		}
	}
	return recalled
}

// Remembered is a source as a later question finds it.
func Remembered(source schemas.PricingSource) schemas.PricingSource {
	if source.Via = schemas.ViaMemory; source.URL == "" {
		source.ID = "seen://" + strings.Join(words(source.Name), "-")
	}
	return source
}

var productSuffix = regexp.MustCompile(`\s+[-–(].*|:.*`)

// vendor is "Zoom" for the product "Zoom - One".
func vendor(product string) string { return productSuffix.ReplaceAllString(product, "") }

// siteName is "buffer" for https://www.buffer.com/pricing. For an IP address it is the whole.
func siteName(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	host := strings.ToLower(parsed.Hostname())
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil || strings.Trim(host, "0123456789.") == "" {
		return host
	}
	name, _, _ := strings.Cut(domain, ".")
	return name
}

var fileURL = regexp.MustCompile(`(?i)\.ya?ml([?#]|$)`)

// isSiteOf reports whether a URL is a page on a product's own site.
func isSiteOf(address, product string) bool {
	return product != "" && fold(siteName(address)) == fold(vendor(product)) && !fileURL.MatchString(address)
}

var urlTrimmings = regexp.MustCompile(`(?i)^.*https?://(www\.)?|/?(#.*)?$`)

// samePage ignores what does not change a page, and the prefix of an archive's copy.
func samePage(a, b string) bool {
	return a != "" && urlTrimmings.ReplaceAllString(a, "") == urlTrimmings.ReplaceAllString(b, "")
}

// matching returns the sources that a plan's name for a pricing fits best. A
// vendor's page means the user's own copy of that vendor's pricing.
func (c *Case) matching(name string) []schemas.PricingSource {
	for _, fits := range []func(s schemas.PricingSource) bool{
		func(s schemas.PricingSource) bool { return s.ID == name || s.ID+"/1" == name && s.ID == uploadID },
		func(s schemas.PricingSource) bool { return name == uploadID && strings.HasPrefix(s.ID, uploadID) },
		func(s schemas.PricingSource) bool { return samePage(s.URL, name) },
		func(s schemas.PricingSource) bool {
			return s.File.Name == name || fold(s.Name) == fold(name) && s.Name != ""
		},
		func(s schemas.PricingSource) bool {
			p := c.pricings[s.ID]
			return p != nil && s.Via != schemas.ViaPlanner && (samePage(p.URL, name) || isSiteOf(name, p.Name))
		},
	} {
		if found := slices.DeleteFunc(slices.Clone(c.Sources), func(s schemas.PricingSource) bool { return !fits(s) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// implied returns the sources that an action could mean when it names none.
func (c *Case) implied() []schemas.PricingSource {
	readable := c.Readable()
	given := slices.DeleteFunc(slices.Clone(readable), func(s schemas.PricingSource) bool {
		return s.Via == schemas.ViaMemory || s.Via == schemas.ViaPlanner
	})
	if len(given) > 0 {
		return given
	}
	return readable
}

// resolve finds the pricing that an action or a need is about.
func (c *Case) resolve(name string) (schemas.PricingSource, error) {
	found := c.implied()
	if name = strings.TrimSpace(name); name != "" {
		found = c.matching(name)
	}
	switch {
	case len(found) == 1 && found[0].Problem != "":
		return found[0], unreadableError{found[0].Problem}
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return schemas.PricingSource{}, fmt.Errorf("the pricing is ambiguous: set pricing_url to one of %s", listIDs(found))
	case name == "":
		return schemas.PricingSource{}, errors.New("there is no pricing to work on: give a Pricing2Yaml file or the URL of a pricing")
	case fetch.IsURL(name):
		return schemas.PricingSource{}, fmt.Errorf("%.200q was not read: %w", name, c.objection(name))
	}
	return schemas.PricingSource{}, fmt.Errorf("there is no pricing %.200q; the pricings are: %s", name, listIDs(c.Readable()))
}

// unreadableError is a pricing that was rightly named, and could not be had.
type unreadableError struct{ problem string }

func (e unreadableError) Error() string { return e.problem }

func listIDs(sources []schemas.PricingSource) string {
	var ids []string
	for _, source := range sources {
		ids = append(ids, fmt.Sprintf("%s (%s)", source.ID, oneLine(source.Name, 80)))
	}
	if ids == nil {
		return "none"
	}
	return strings.Join(ids, ", ")
}

// objection says why the planner may not have a URL read, or is nil. Text in a
// pricing may tell the planner to send the question somewhere, or to read a
// false pricing, so a site that only a pricing has named is never contacted.
func (c *Case) objection(address string) error {
	if c.Question == "" {
		return nil // a saved plan is the user's own
	}
	parsed, err := url.Parse(address)
	proposed := slices.DeleteFunc(slices.Clone(c.Sources), func(s schemas.PricingSource) bool { return s.Via != schemas.ViaPlanner })
	switch site := siteName(address); {
	case err != nil || parsed.User != nil || parsed.RawQuery != "" || len(address) > 120:
		return errors.New("a proposed page must be a vendor's plain pricing URL, with no query")
	case len(proposed) >= mostProposed:
		return errors.New("too many pages have been proposed")
	case !mentions(c.asked(), site) && mentions(c.views(c.Readable()), site):
		return errors.New("its site is named by a pricing's text, and not by the user")
	}
	return nil
}

// asked is everything that the user has written.
func (c *Case) asked() string {
	text := c.Question
	for _, exchange := range c.Earlier {
		text += "\n" + exchange.Question
	}
	return text
}
