package llm

import (
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"regexp"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

// This file evens out the ways in which compatible servers differ from OpenAI's.

// labelJSON takes a reply for JSON when its server did not say what it is, or
// left that to a guess, since the SDK decodes nothing else.
func labelJSON(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	response, err := next(request)
	if err != nil {
		return response, err
	}
	switch kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")); kind {
	case "", "text/plain", "application/octet-stream":
		response.Header.Set("Content-Type", "application/json")
	}
	return response, nil
}

// chatText reads a reply's content, which some servers send as a list of parts.
func chatText(message openai.ChatCompletionMessage) string {
	var parts []struct{ Type, Text string }
	if raw := message.JSON.Content.Raw(); !strings.HasPrefix(raw, "[") || json.Unmarshal([]byte(raw), &parts) != nil {
		return message.Content
	}
	var text strings.Builder
	for _, part := range parts {
		if part.Type == "text" {
			text.WriteString(part.Text)
		}
	}
	return text.String()
}

// withoutThinking drops the reasoning that a local server may leave before the answer.
func withoutThinking(text string) string {
	if thought, answer, ok := strings.Cut(text, "</think>"); ok && strings.HasPrefix(strings.TrimSpace(thought), "<think>") {
		return strings.TrimSpace(answer)
	}
	return text
}

// echoOf keeps the reasoning without which DeepSeek and OpenRouter refuse the turn after a tool call.
func echoOf(message openai.ChatCompletionMessage) (echo map[string]json.RawMessage) {
	for _, name := range []string{"reasoning_content", "reasoning_details"} {
		if raw := message.JSON.ExtraFields[name].Raw(); raw != "" && raw != "null" {
			if echo == nil {
				echo = map[string]json.RawMessage{}
			}
			echo[name] = json.RawMessage(raw)
		}
	}
	return echo
}

func extraContent(call openai.ChatCompletionMessageToolCallUnion) string {
	if raw := call.AsFunction().JSON.ExtraFields["extra_content"].Raw(); raw != "null" {
		return raw
	}
	return ""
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
