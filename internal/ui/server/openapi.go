package server

import (
	_ "embed"
	"maps"
	"net/http"
	"reflect"

	json "github.com/go-json-experiment/json/v1"
	"github.com/google/jsonschema-go/jsonschema"

	"provenance/internal/history/stats"
	"provenance/internal/service"
	"provenance/internal/session/search"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

// openAPIPaths is the document but for its schemas, which come from the types that the handlers encode.
//
//go:embed openapi.json
var openAPIPaths []byte

func (b Backend) describeAPI(w http.ResponseWriter, _ *http.Request, _ *service.Request) error {
	var document struct {
		OpenAPI    string          `json:"openapi"`
		Info       map[string]any  `json:"info"`
		Security   json.RawMessage `json:"security"`
		Paths      json.RawMessage `json:"paths"`
		Components map[string]any  `json:"components"`
	}
	err := json.Unmarshal(openAPIPaths, &document)
	if err != nil {
		return err
	}

	document.Info["version"] = b.Version
	if document.Components["schemas"], err = schemas(); err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, document)
}

func schemas() (map[string]*jsonschema.Schema, error) {
	named := map[string]reflect.Type{
		"Session":      reflect.TypeFor[sessionstore.Session](),
		"SessionPage":  reflect.TypeFor[sessionstore.Page](),
		"OneSession":   reflect.TypeFor[oneSession](),
		"Event":        reflect.TypeFor[transcript.Event](),
		"EventPage":    reflect.TypeFor[eventPage](),
		"Report":       reflect.TypeFor[resolver.Report](),
		"Commit":       reflect.TypeFor[resolver.Commit](),
		"Link":         reflect.TypeFor[resolver.Link](),
		"SearchResult": reflect.TypeFor[search.Result](),
		"Hit":          reflect.TypeFor[search.Hit](),
		"Error":        reflect.TypeFor[apiError](),
		"Blame":        reflect.TypeFor[resolver.Blame](),
		"Diff":         reflect.TypeFor[resolver.Diff](),
		"Stats":        reflect.TypeFor[stats.Report](),
	}

	// These schemas stand in for their types, wherever those appear.
	known := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[transcript.Kind](): oneOf(
			transcript.Prompt, transcript.Reply, transcript.Tool, transcript.Note,
		),
		reflect.TypeFor[resolver.Basis](): oneOf(
			resolver.Trailer, resolver.Message, resolver.PullRequest, resolver.Evidence, resolver.Edits,
		),
		reflect.TypeFor[resolver.CheckKind](): oneOf(resolver.TestCheck, resolver.BuildCheck, resolver.LintCheck),
		reflect.TypeFor[resolver.Outcome]():   oneOf(resolver.Passed, resolver.Failed, resolver.Unknown),
		reflect.TypeFor[resolver.Status]():    oneOf(resolver.Resolved, resolver.Missing),
	}
	for name, t := range named {
		known[t] = &jsonschema.Schema{Ref: "#/components/schemas/" + name}
		// These lists are never null, though a Go slice could be.
		known[reflect.SliceOf(t)] = &jsonschema.Schema{Type: "array", Items: known[t]}
	}

	all := map[string]*jsonschema.Schema{}
	for name, t := range named {
		// Otherwise a type's own schema would only refer to itself.
		others := maps.Clone(known)
		delete(others, t)

		var err error
		if all[name], err = jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: others}); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func oneOf[T ~string](values ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		schema.Enum = append(schema.Enum, string(value))
	}
	return schema
}
