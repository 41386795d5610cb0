package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"docket/internal/suggest"
)

// decode reads arguments strictly, and words each fault so that a model can mend it.
func decode(raw json.RawMessage, schema *jsonschema.Schema, args any) error {
	if len(bytes.TrimSpace(raw)) == 0 {
		raw = json.RawMessage("{}")
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(raw, &fields); err != nil {
		return fmt.Errorf("the arguments must be one JSON object: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	var unknown []string
	for name := range fields {
		if schema.Properties[name] == nil {
			unknown = append(unknown, name)
		}
	}
	if len(unknown) > 0 {
		name, known := slices.Min(unknown), schema.PropertyOrder
		if len(known) == 0 {
			return fmt.Errorf("there is no argument %.80q (it takes none)", name)
		}
		return fmt.Errorf("there is no argument %.80q (the arguments are %s)%s", name, strings.Join(known, ", "), suggest.Hint(name, known))
	}
	for _, name := range schema.Required {
		if value, ok := fields[name]; !ok || string(value) == "null" {
			return fmt.Errorf("the argument %q is required", name)
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(args)
	if typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the argument %q must be %s, not a JSON %s", typeErr.Field, kindName(typeErr.Type), typeErr.Value)
	}
	return err
}

// kindName says in a model's terms what a Go type takes.
func kindName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice, reflect.Array:
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float32, reflect.Float64:
		return "a number"
	}
	return "a whole number"
}
