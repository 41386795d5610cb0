package e2e

import (
	"net/http"
	"strings"
	"testing"

	"docket/schemas"
)

func TestLabJobsOverHTTP(t *testing.T) {
	var script labModel
	s, _ := newSite(t).withModel(script.reply)
	s.labTask("area/lease", 3)
	s.labTask("area/no-criteria", 0)
	s.labTask("other/loan", 3)
	api := s.with("DOCKET_LAB_TASKS="+s.path("tasks"), "DOCKET_LAB_RESULTS="+s.path("served")).serve()
	if sets := api.call(http.StatusOK, "GET", "/api/v1/lab/tasks", nil); !strings.Contains(sets, `"corporate-ma"`) || !strings.Contains(sets, `["area/lease","area/no-criteria","other/loan"]`) {
		t.Errorf("got %s", sets)
	}
	type body = map[string]any
	finish := func(route string, request body) {
		t.Helper()
		job := decode[schemas.Job](t, api.call(http.StatusAccepted, "POST", "/api/v1/lab/"+route, request))
		if events := api.call(http.StatusOK, "GET", "/api/v1/jobs/"+job.Job+"/events", nil); !strings.Contains(events, `"state":"done"`) {
			t.Fatal(events)
		}
		api.call(http.StatusOK, "GET", "/api/v1/lab/results/benchmark", nil)
	}
	finish("sweeps", body{"id": "first", "tasks": "benchmark", "areas": []string{"area"}, "repeats": 2, "skip_invalid": true, "limits": body{"concurrency": 2}})
	standing := decode[schemas.LabResult](t, api.call(http.StatusOK, "GET", "/api/v1/lab/jobs/first", nil))
	if run := standing.Runs[1]; run.Name != "run-2" || run.Task != "area/lease" || run.Repeat != 2 || !strings.Contains(strings.Join(standing.Warnings, ""), "left out") {
		t.Errorf("got %+v", standing)
	}
	s.expectGraded("served/benchmark", 2, 6)
	finish("runs", body{"tasks": "benchmark/other/loan"})
	s.expectGraded("served/benchmark", 3, 6)
	finish("gradings", body{"tasks": "benchmark", "runs": []string{"benchmark"}})
	s.expectGraded("served/benchmark", 3, 9)

	// A caller can name no path on the server, and no command.
	for _, request := range []body{{"tasks": s.path("tasks")}, {"tasks": "samples/../../../tasks"}, {"tasks": "samples", "results": ".."}} {
		api.call(http.StatusBadRequest, "POST", "/api/v1/lab/sweeps", request)
	}
	api.call(http.StatusBadRequest, "POST", "/api/v1/lab/gradings", body{"tasks": "samples", "runs": []string{"benchmark/../.."}})
	api.call(http.StatusUnprocessableEntity, "POST", "/api/v1/lab/sweeps", body{"tasks": "samples", "command": "true"})
}
