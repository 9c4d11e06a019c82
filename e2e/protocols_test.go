//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// protocols holds a writer of streamed replies for the last element of each endpoint's path.
var protocols = map[string]func(stream, *conversation, reply){
	"completions": chatCompletions,
	"messages":    anthropicMessages,
	"responses":   responses,
}

// request is the union of the three protocols' requests.
type request struct {
	Model    string
	Tools    []toolDefinition
	Messages []item
	Input    []item
}

type toolDefinition struct {
	Name        string
	Function    *toolDefinition
	Tools       []toolDefinition // of a namespace
	Parameters  struct{ Properties object }
	InputSchema struct{ Properties object } `json:"input_schema"`
}

// item is a message, or a part of one.
type item struct {
	Type, Role, ID, Text string
	CallID               string `json:"call_id"`
	ToolCalls            []item `json:"tool_calls"`
	Content, Output      content
	Tools                []toolDefinition
}

// content is a list of parts, or a string that stands for one part.
type content []item

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]item)(c))
}

func (c content) text() (text string) {
	for _, part := range c {
		text += part.Text
	}
	return text
}

func (r request) conversation() *conversation {
	c := &conversation{model: r.Model, tools: map[string]tool{}}
	c.offer("", r.Tools)
	c.add(append(r.Messages, r.Input...))
	return c
}

func (c *conversation) offer(namespace string, definitions []toolDefinition) {
	for _, d := range definitions {
		switch {
		case d.Function != nil:
			c.offer(namespace, []toolDefinition{*d.Function})
		case d.Tools != nil:
			c.offer(d.Name, d.Tools)
		case d.InputSchema.Properties != nil:
			c.tools[d.Name] = tool{namespace, d.InputSchema.Properties}
		default:
			c.tools[d.Name] = tool{namespace, d.Parameters.Properties}
		}
	}
}

func (c *conversation) add(items []item) {
	for _, i := range items {
		c.offer("", i.Tools)
		switch {
		case i.Role == "tool", i.Type == "tool_result", strings.HasSuffix(i.Type, "_call_output"):
			c.turns = append(c.turns, turn{result: i.Content.text() + i.Output.text()})
			continue
		case i.Type == "function", i.Type == "tool_use", i.Type == "function_call", i.Type == "custom_tool_call":
			c.turns = append(c.turns, turn{callID: cmp.Or(i.CallID, i.ID)})
		case i.Role == "user":
			c.turns = append(c.turns, turn{prompt: i.Content.text()})
		}
		c.add(append(i.Content, i.ToolCalls...))
	}
}

// tokens makes up a response's usage, at four bytes a token.
func tokens(c *conversation, r reply) (input, output int) {
	output = 20 + len(r.text)/4
	for _, call := range r.calls {
		output += len(marshal(call.input)) / 4
	}
	return c.size / 4, output
}

// stream writes server-sent events.
type stream struct{ io.Writer }

func (s stream) event(name string, data object) {
	data["type"] = name
	fmt.Fprintf(s, "event: %s\ndata: %s\n\n", name, marshal(data))
}

func marshal(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func chatCompletions(s stream, c *conversation, r reply) {
	delta, finish := object{"role": "assistant", "content": r.text}, "stop"
	if r.thought != "" {
		delta["reasoning_content"] = r.thought
	}
	var calls []object
	for i, call := range r.calls {
		calls = append(calls, object{"index": i, "id": call.id, "type": "function", "function": object{"name": call.tool, "arguments": marshal(call.input)}})
		delta["tool_calls"], finish = calls, "tool_calls"
	}
	input, output := tokens(c, r)
	fmt.Fprintf(s, "data: %s\n\ndata: [DONE]\n\n", marshal(object{
		"id": "chatcmpl-" + randomID(), "object": "chat.completion.chunk", "model": c.model,
		"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output},
	}))
}

func anthropicMessages(s stream, c *conversation, r reply) {
	input, output := tokens(c, r)
	s.event("message_start", object{"message": object{
		"id": "msg_" + randomID(), "type": "message", "role": "assistant", "model": c.model, "content": []object{},
		"usage": object{"input_tokens": input, "output_tokens": 1},
	}})
	index, stop := 0, "end_turn"
	block := func(start, delta object) {
		s.event("content_block_start", object{"index": index, "content_block": start})
		s.event("content_block_delta", object{"index": index, "delta": delta})
		s.event("content_block_stop", object{"index": index})
		index++
	}
	if r.thought != "" {
		block(object{"type": "thinking", "thinking": "", "signature": "signed"}, object{"type": "thinking_delta", "thinking": r.thought})
	}
	if r.text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text})
	}
	for _, call := range r.calls {
		block(object{"type": "tool_use", "id": call.id, "name": call.tool, "input": object{}}, object{"type": "input_json_delta", "partial_json": marshal(call.input)})
		stop = "tool_use"
	}
	s.event("message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": output}})
	s.event("message_stop", object{})
}

func responses(s stream, c *conversation, r reply) {
	id := "resp_" + randomID()
	s.event("response.created", object{"response": object{"id": id}})
	var items []object
	if r.thought != "" {
		items = append(items, object{"type": "reasoning", "id": "rs_" + randomID(), "summary": []object{{"type": "summary_text", "text": r.thought}}})
	}
	if r.text != "" {
		items = append(items, object{"type": "message", "id": "msg_" + randomID(), "role": "assistant", "content": []object{{"type": "output_text", "text": r.text}}})
	}
	for _, call := range r.calls {
		item := object{"type": "function_call", "id": "fc_" + randomID(), "call_id": call.id, "name": call.tool, "arguments": marshal(call.input)}
		if call.script != "" {
			item = object{"type": "custom_tool_call", "call_id": call.id, "name": call.tool, "input": call.script}
		}
		if call.namespace != "" {
			item["namespace"] = call.namespace
		}
		items = append(items, item)
	}
	for i, item := range items {
		s.event("response.output_item.done", object{"output_index": i, "item": item})
	}
	input, output := tokens(c, r)
	s.event("response.completed", object{"response": object{
		"id": id, "usage": object{"input_tokens": input, "output_tokens": output, "total_tokens": input + output},
	}})
}
