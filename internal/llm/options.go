package llm

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"docket/schemas"
)

// dispensable is an option of a request that not every model takes, and how to do without it.
type dispensable struct {
	// named matches a refusal that blames the option.
	named   *regexp.Regexp
	used    func(Request) bool
	without func(Request) Request
}

var dispensables = []dispensable{
	{regexp.MustCompile(`temperature`), func(r Request) bool { return r.Temperature != nil }, withoutTemperature},
	{regexp.MustCompile(`response_format|json_schema|text\.format`), func(r Request) bool { return r.Format != nil }, withFormatInWords},
}

type refusedOption struct {
	endpoint, model string
	option          int
}

// learn reports whether err refuses an option of the request, and if so remembers that.
func (c *Client) learn(model schemas.Model, request Request, err error) bool {
	failure, ok := errors.AsType[*Error](err)
	if !ok || failure.Kind != schemas.FailRequest {
		return false
	}
	i := slices.IndexFunc(dispensables, func(d dispensable) bool { return d.used(request) && d.named.MatchString(failure.Detail) })
	if i >= 0 {
		c.refused.Store(refusedOption{model.Endpoint, model.Name, i}, true)
	}
	return i >= 0
}

func (c *Client) withoutRefused(model schemas.Model, request Request) Request {
	if reasons(model.Name) {
		request = withoutTemperature(request)
	}
	for i, option := range dispensables {
		if _, refused := c.refused.Load(refusedOption{model.Endpoint, model.Name, i}); refused && option.used(request) {
			request = option.without(request)
		}
	}
	return request
}

func withoutTemperature(request Request) Request {
	request.Temperature = nil
	return request
}

// withFormatInWords asks for the schema at the end of the first message, which
// is ours. Callers check what comes back in any case.
func withFormatInWords(request Request) Request {
	request.Messages = slices.Clone(request.Messages)
	request.Messages[0].Text += "\n\nReply with one JSON value and nothing else. It must fit this JSON Schema:\n" + string(request.Format.Schema)
	request.Format = nil
	return request
}

var reasoningModel = regexp.MustCompile(`(^|/)(o\d|gpt-[5-9]|codex)`)

// reasons reports whether a model is one of OpenAI's reasoning models, which take no temperature.
func reasons(name string) bool {
	return reasoningModel.MatchString(name) && !strings.Contains(name, "-chat")
}
