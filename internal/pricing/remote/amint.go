package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	"docket/internal/settings"
)

// ExtractionURL is where the extraction service is, if there is one.
var ExtractionURL = settings.Text("AMINT_BASE_URL", "")

var extraction = service{base: ExtractionURL, timeout: settings.Duration("DOCKET_AMINT_TIMEOUT", 30*time.Minute)}

// Extract has the extraction service write the Pricing2Yaml for a page.
func Extract(ctx context.Context, page string) ([]byte, error) { return extract(ctx, extraction, page) }

// ExtractAt is Extract by the service at a URL, which may want a bearer token.
func ExtractAt(ctx context.Context, base, token, page string) ([]byte, error) {
	// No variable has this name, so the setting is its default.
	return extract(ctx, service{base: settings.Setting[string]{Name: base, Default: base}, timeout: extraction.timeout, token: token}, page)
}

func extract(ctx context.Context, extraction service, page string) (yaml []byte, err error) {
	err = extraction.do(ctx, func(ctx context.Context) error {
		request, err := json.Marshal(map[string]string{"url": page})
		if err != nil {
			return err
		}
		reply, _, err := extraction.call(ctx, "/api/v1/transform", "application/json", bytes.NewReader(request))
		if err != nil {
			return err
		}
		var task struct {
			ID                     string `json:"task_id"`
			Status, Message, Error string
		}
		if json.Unmarshal(reply, &task) != nil || task.ID == "" {
			return fmt.Errorf("its reply has no task_id: %.200s", reply)
		}
		return extraction.poll(ctx, "/api/v1/transform/status/"+url.PathEscape(task.ID), func(reply []byte, contentType string) (bool, error) {
			if strings.Contains(strings.ToLower(contentType), "yaml") {
				yaml = reply
				return true, nil
			}
			if err := json.Unmarshal(reply, &task); err != nil {
				return false, fmt.Errorf("its reply is neither YAML nor a status: %.200s", reply)
			}
			if strings.EqualFold(task.Status, "failed") {
				return false, fmt.Errorf("it could not extract a pricing: %.500s", cmp.Or(task.Error, task.Message))
			}
			return false, nil
		})
	})
	return yaml, err
}
