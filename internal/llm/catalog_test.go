package llm_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"docket/internal/llm"
)

func TestVetRefusesOnlyWhatIsCertain(t *testing.T) {
	type answer struct {
		status int
		body   string
	}
	absent, listed := answer{404, "no such route"}, answer{200, `{"data": [{"id": "judge-4"}]}`}
	for name, c := range map[string]struct {
		model          string
		list, one      answer
		doubt, refusal string
	}{
		"a listed model":         {model: "judge-4", list: listed},
		"no list":                {model: "judge-4", list: absent},
		"a list that is not one": {model: "judge-4", list: answer{200, "<html>"}},
		"an outage":              {model: "judge-4", list: answer{503, "busy"}},
		"a key that cannot list": {model: "judge-4", list: answer{401, "Missing scopes: api.model.read"}},
		"a wrong key":            {model: "judge-4", list: answer{401, "Incorrect API key"}, refusal: "check OPENAI_API_KEY"},
		"an alias":               {model: "judge", list: listed, one: answer{200, `{"id": "judge-4"}`}},
		"an unlisted name":       {model: "jugde-4", list: listed, one: absent, doubt: `did you mean "judge-4"`},
		"an unknown name":        {model: "jugde-4", list: listed, one: answer{404, `{"error": {"code": "model_not_found"}}`}, refusal: `did you mean "judge-4"`},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				reply, ok := map[string]answer{"GET /models": c.list, "GET /models/" + c.model: c.one}[r.Method+" "+r.URL.Path]
				if !ok || reply.status == 0 {
					t.Errorf("the server was sent %s %s", r.Method, r.URL)
					return
				}
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(reply.status)
				_, _ = io.WriteString(w, reply.body)
			}))
			defer server.Close()
			doubt, refusal := vet(t, server.URL, c.model)
			for _, pair := range [][2]string{{doubt, c.doubt}, {refusal, c.refusal}} {
				if got, want := pair[0], pair[1]; !strings.Contains(got, want) || want == "" && got != "" {
					t.Errorf("got %q, want %q", got, want)
				}
			}
		})
	}
}

func vet(t *testing.T, url, name string) (doubt, refusal string) {
	t.Setenv("OPENAI_BASE_URL", url)
	model, err := llm.Resolve(name)
	if err != nil {
		t.Fatal(err)
	}
	client, _ := llm.NewClient() // Resolve has read the same settings
	if doubt, err = client.Vet(t.Context(), model); err != nil {
		refusal = err.Error()
	}
	return doubt, refusal
}
