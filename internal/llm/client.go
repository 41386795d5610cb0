package llm

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"docket/internal/settings"
	"docket/schemas"
)

var timeout = settings.Duration("DOCKET_MODEL_TIMEOUT", 15*time.Minute)

// Client calls the endpoints that this process is set up for, and no others.
type Client struct {
	endpoints []Endpoint
	http      *http.Client
	// noTemperature holds the models that have refused one.
	noTemperature sync.Map
}

// NewClient reads the endpoints from the environment. There may be none.
func NewClient() (*Client, error) {
	endpoints, err := Endpoints()
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 512, 512
	return &Client{endpoints: endpoints, http: &http.Client{
		Transport: transport,
		// A redirect would carry the prompt to a host that the job did not name.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, err
}

// URLs lists the client's endpoints, each once.
func (c *Client) URLs() []string {
	var urls []string
	for _, endpoint := range c.endpoints {
		if !slices.Contains(urls, endpoint.URL) {
			urls = append(urls, endpoint.URL)
		}
	}
	return urls
}

// Complete makes one call. Unless ctx ended, its error is an *Error.
func (c *Client) Complete(ctx context.Context, model schemas.Model, request Request) (Reply, error) {
	i := slices.IndexFunc(c.endpoints, func(e Endpoint) bool { return e.URL == model.Endpoint })
	if i < 0 {
		return Reply{}, &Error{Kind: schemas.FailAccess, Summary: "this process is not set up for the endpoint " + model.Endpoint}
	}
	identity := model.Endpoint + " " + model.Name
	if _, refused := c.noTemperature.Load(identity); refused || reasons(model.Name) {
		request.Temperature = nil
	}
	reply, err := c.call(ctx, c.endpoints[i], model, request)
	if failure, ok := errors.AsType[*Error](err); ok && request.Temperature != nil &&
		failure.Kind == schemas.FailRequest && strings.Contains(failure.Detail, "temperature") {
		c.noTemperature.Store(identity, true)
		request.Temperature = nil
		return c.call(ctx, c.endpoints[i], model, request)
	}
	return reply, err
}

func (c *Client) call(ctx context.Context, endpoint Endpoint, model schemas.Model, request Request) (Reply, error) {
	limited, cancel := context.WithTimeout(ctx, timeout.Get())
	defer cancel()
	api := chat
	if model.API == responsesAPI {
		api = respond
	}
	var refused refusal
	reply, err := api(limited, append(c.options(endpoint), option.WithMiddleware(refused.watch)), model, request)
	switch {
	case err == nil:
		reply.Role, reply.Usage.Calls = Assistant, 1
		nameCalls(reply.Calls, len(request.Messages))
		return reply, nil
	case ctx.Err() != nil:
		return Reply{}, ctx.Err()
	}
	return Reply{}, explain(endpoint, model, refused, err)
}

// Probe checks that each endpoint answers and takes its key, by listing its
// models, which costs nothing. Not every server has such a list.
func (c *Client) Probe(ctx context.Context) error {
	var errs []error
	for _, endpoint := range c.endpoints {
		var refused refusal
		service := openai.NewModelService(append(c.options(endpoint), option.WithMiddleware(refused.watch))...)
		_, err := service.List(ctx)
		if err != nil && refused.status != http.StatusNotFound && refused.status != http.StatusMethodNotAllowed {
			errs = append(errs, explain(endpoint, schemas.Model{}, refused, err))
		}
	}
	return errors.Join(errs...)
}

// options are given whole, so that no key in the environment goes to the wrong endpoint.
func (c *Client) options(endpoint Endpoint) []option.RequestOption {
	options := []option.RequestOption{
		option.WithBaseURL(endpoint.URL + "/"), option.WithHTTPClient(c.http), option.WithMaxRetries(0),
	}
	if endpoint.key != "" {
		options = append(options, option.WithAPIKey(endpoint.key))
	} else if user := endpoint.address.User; user != nil {
		password, _ := user.Password()
		options = append(options, option.WithMiddleware(func(r *http.Request, next option.MiddlewareNext) (*http.Response, error) {
			r.SetBasicAuth(user.Username(), password)
			return next(r)
		}))
	}
	for name, values := range endpoint.address.Query() {
		options = append(options, option.WithQuery(name, values[0]))
	}
	if endpoint.Name == "" {
		for variable, header := range map[string]string{"OPENAI_ORG_ID": "OpenAI-Organization", "OPENAI_PROJECT_ID": "OpenAI-Project"} {
			if value := env(variable); value != "" {
				options = append(options, option.WithHeader(header, value))
			}
		}
	}
	return options
}

var reasoningModel = regexp.MustCompile(`(^|/)(o\d|gpt-[5-9]|codex)`)

// reasons reports whether a model is one of OpenAI's reasoning models, which take no temperature.
func reasons(name string) bool {
	return reasoningModel.MatchString(name) && !strings.Contains(name, "-chat")
}

// cacheKey steers requests that open alike to the same cache. Only OpenAI is
// sent one: other servers may refuse a field that they do not know.
func cacheKey(model schemas.Model, request Request) string {
	if model.Endpoint != openAI {
		return ""
	}
	hash := sha256.New()
	for _, message := range request.Messages[:min(2, len(request.Messages))] {
		hash.Write([]byte(message.Text[:min(4096, len(message.Text))]))
	}
	return fmt.Sprintf("docket-%x", hash.Sum(nil)[:8])
}

// nameCalls gives each call an id of its own, since some servers leave it out or repeat it.
func nameCalls(calls []Call, position int) {
	seen := map[string]bool{"": true}
	for i := range calls {
		if seen[calls[i].ID] {
			calls[i].ID = fmt.Sprintf("call_%d_%d", position, i)
		}
		seen[calls[i].ID] = true
	}
}

var toolName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// sendable makes a malformed call fit to go back in the history, where a
// server would refuse the whole request for it. Its result says what was wrong.
func sendable(call Call) Call {
	if !toolName.MatchString(call.Name) {
		call.Name = "unknown_tool"
	}
	if !json.Valid([]byte(call.Arguments)) || !strings.HasPrefix(strings.TrimSpace(call.Arguments), "{") {
		call.Arguments = "{}"
	}
	return call
}

// fields splits a schema into its top-level fields, as the SDK wants it,
// without changing the order of anything within them.
func fields(schema json.RawMessage) (map[string]any, error) {
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(schema, &raw); err != nil {
		return nil, fmt.Errorf("reading a schema: %w", err)
	}
	split := make(map[string]any, len(raw))
	for name, value := range raw {
		split[name] = value
	}
	return split, nil
}
