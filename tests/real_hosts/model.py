"""A model on loopback that asks for a fixed list of tool calls, in any of four APIs, and keeps what it is told."""
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import ThreadingMixIn

PROMPT = "Run the commands."


def objects_in(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item)


def is_result(part):
    return part.get("type") in ("tool_result", "function_call_output") or part.get("role") == "tool" or (
        "functionResponse" in part)


# Each gives the events of one answer: a call of `tool`, or with no `arguments` the end of the turn.
def anthropic(tool, arguments, call_id):
    usage = {"input_tokens": 1, "output_tokens": 1}
    if arguments:
        block = {"type": "tool_use", "id": call_id, "name": tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    message = {"id": f"msg_{call_id}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    return [{"type": "message_start", "message": {**message, "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "tool_use" if arguments else "end_turn"}, "usage": usage},
            {"type": "message_stop"}]


def responses(tool, arguments, call_id):
    item = {"type": "function_call", "call_id": call_id, "name": tool, "arguments": json.dumps(arguments)}
    if not arguments:
        item = {"type": "message", "role": "assistant", "id": "end", "content": [{"type": "output_text", "text": "Done."}]}
    return [{"type": "response.created", "response": {"id": call_id}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": call_id}}]


def chat(tool, arguments, call_id):
    call = {"index": 0, "id": call_id, "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
    delta = {"role": "assistant", **({"tool_calls": [call]} if arguments else {"content": "Done."})}
    chunk = {"id": call_id, "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    return [{**chunk, "choices": [{"index": 0, "finish_reason": None, "delta": delta}]},
            {**chunk, "choices": [{"index": 0, "finish_reason": "tool_calls" if arguments else "stop", "delta": {}}],
             "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}},
            "[DONE]"]


def gemini(tool, arguments, _call_id):
    part = {"functionCall": {"name": tool, "args": arguments}} if arguments else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
             "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}}]


APIS = {"/v1/messages": anthropic, "/v1/responses": responses, "/chat/completions": chat,
        ":streamGenerateContent": gemini}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        api = next((api for ending, api in APIS.items() if self.path.split("?")[0].endswith(ending)), None)
        if api is None:
            return self.send_error(404)
        events = api(*self.server.next_call(request))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if api in (anthropic, responses) else ""
            self.wfile.write(f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


class Model(ThreadingMixIn, HTTPServer):
    """`calls` are pairs of a tool and its arguments, and `tool` is the shell. `before(step)` is called once, ahead of each of them."""

    daemon_threads = True

    def __init__(self, tool, calls, before):
        super().__init__(("127.0.0.1", 0), Handler)
        self.tool, self.calls, self.before = tool, calls, before
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = {}
        # By a subagent's task, its calls.
        self.subagents = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, request):
        # Clients also ask for titles and the like, and offer no shell then.
        if not any(part.get("name") == self.tool for part in objects_in(request.pop("tools", []))):
            return None, None, "aside"
        step = sum(map(is_result, objects_in(request)))
        if PROMPT not in (text := json.dumps(request)):
            calls = next((calls for task, calls in self.subagents.items() if task in text), [])
            return *(calls[step] if step < len(calls) else (None, None)), f"subagent_call_{step}"
        if step not in self.requests:
            self.before(step)
        self.requests[step] = text
        return *(self.calls[step] if step < len(self.calls) else (None, None)), f"call_{step}"

    def was_told(self, step, text):
        """Whether `text` came with the result of that call."""
        return self.requests.get(step + 1, "").count(text) > self.requests.get(step, "").count(text)
