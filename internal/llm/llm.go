// Package llm is the client for OpenAI-compatible endpoints, over Chat
// Completions or Responses. It never retries a failure: the caller owns retries.
package llm

import (
	"encoding/json"
	"strings"

	"docket/schemas"
)

// Role is who speaks a message.
type Role string

// The roles.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	// ToolResult answers one call.
	ToolResult Role = "tool"
)

// Message is one turn of a conversation.
type Message struct {
	Role  Role   `json:"role"`
	Text  string `json:"text,omitempty"`
	Calls []Call `json:"calls,omitempty"`
	// CallID is the call that a tool's result answers.
	CallID string `json:"call_id,omitempty"`
	// Reasoning holds the Responses API's opaque items, which go back with the message.
	Reasoning []json.RawMessage `json:"reasoning,omitempty"`
	// Echo holds the fields of a chat reply that its provider wants back, by name.
	Echo map[string]json.RawMessage `json:"echo,omitempty"`
	// Usage is what an assistant's message cost. It is not sent.
	Usage schemas.Usage `json:"usage,omitzero"`
}

// Call is a tool call, with its arguments as the model wrote them.
type Call struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	// Echo is the JSON of a chat call's extra_content, where Gemini keeps a signature that it wants back.
	Echo string `json:"echo,omitempty"`
}

// Tool describes a tool to the model.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Format asks for strict structured output. In the schema every property must
// be required, and no object may allow others.
type Format struct {
	Name   string          `json:"name"`
	Schema json.RawMessage `json:"schema"`
}

// Request is one call to a model. What is stable should come first, so that
// the provider's prompt cache hits.
type Request struct {
	Messages []Message `json:"messages"`
	Tools    []Tool    `json:"tools,omitempty"`
	// NoCalls shows the tools, which keeps the prefix, and forbids their use.
	NoCalls bool    `json:"no_calls,omitempty"`
	Format  *Format `json:"format,omitempty"`
	// Temperature is left out for a model that does not take one.
	Temperature *float64 `json:"temperature,omitempty"`
	Effort      string   `json:"effort,omitempty"`
}

// Reply is the model's message.
type Reply struct {
	Message
	// CutOff is set when the provider ended the reply early: its length, or a filter.
	CutOff bool `json:"cut_off,omitempty"`
}

// Decode reads a structured reply into value. It forgives a Markdown fence
// around the JSON, which servers without structured output often add.
func (r Reply) Decode(value any) error {
	text := strings.TrimSpace(r.Text)
	if fenced, ok := strings.CutPrefix(text, "```"); ok {
		text = strings.TrimSuffix(strings.TrimPrefix(fenced, "json"), "```")
	}
	return json.Unmarshal([]byte(text), value)
}
