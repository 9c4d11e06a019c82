//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strings"
)

// geminiRequest is a request in Google's protocol, which shares no field with the other three.
type geminiRequest struct {
	Contents []struct {
		Role  string
		Parts []geminiPart
	}
	Tools []struct {
		FunctionDeclarations []struct {
			Name   string
			Schema struct{ Properties object } `json:"parametersJsonSchema"`
		}
	}
}

type geminiPart struct {
	Text             string
	FunctionCall     *struct{ ID string }
	FunctionResponse *struct {
		Response struct{ Output, Error string }
	}
}

// geminiModel returns the model that a request's path names, if the request is in Google's protocol.
func geminiModel(r *http.Request) (string, bool) {
	return strings.CutSuffix(path.Base(r.URL.Path), ":streamGenerateContent")
}

func serveGemini(w http.ResponseWriter, r *http.Request, model string, script plays) {
	var body geminiRequest
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}

	c := body.conversation()
	c.model = model
	c.size = int(r.ContentLength)
	answer := script.answer(c)

	var parts []object
	if answer.thought != "" {
		parts = append(parts, object{"text": answer.thought, "thought": true})
	}
	if answer.text != "" {
		parts = append(parts, object{"text": answer.text})
	}
	for _, call := range answer.calls {
		parts = append(parts, object{"functionCall": object{"id": call.id, "name": call.tool, "args": call.input}})
	}

	input, output := tokens(c, answer)
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: %s\n\n", marshal(object{
		"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": input, "candidatesTokenCount": output, "totalTokenCount": input + output},
		"modelVersion":  model,
	}))
}

func (r geminiRequest) conversation() *conversation {
	c := &conversation{tools: map[string]tool{}}
	for _, group := range r.Tools {
		for _, declaration := range group.FunctionDeclarations {
			c.tools[declaration.Name] = tool{parameters: declaration.Schema.Properties}
		}
	}

	for _, message := range r.Contents {
		for _, part := range message.Parts {
			switch {
			case part.FunctionCall != nil:
				// Gemini CLI puts the tool's name before the id that the model gave.
				_, id, _ := strings.Cut(part.FunctionCall.ID, "call_")
				c.turns = append(c.turns, turn{callID: "call_" + id})
			case part.FunctionResponse != nil:
				response := part.FunctionResponse.Response
				c.turns = append(c.turns, turn{result: response.Output + response.Error})
			case message.Role == "user":
				c.turns = append(c.turns, turn{prompt: part.Text})
			}
		}
	}
	return c
}
