"""Drives a gateway with the official SDKs and LangChain, changing only their base URLs.

Usage: gateway.py URL MODEL. Prints one line of JSON for each way of calling: what the
user was told, and the arguments that the tool was run with.
"""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import anthropic
import openai
from langchain.agents import create_agent
from langchain_anthropic import ChatAnthropic
from langchain_core.language_models import BaseChatModel
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI

URL, MODEL = sys.argv[1:3]
QUESTION = os.environ["AGENT_QUESTION"]
RESULT = os.environ["AGENT_RESULT"]
TOKENS = int(os.environ["AGENT_TOKENS"])
DESCRIPTION = "Look up a customer."
SCHEMA: dict[str, Any] = {"type": "object", "properties": {"customer": {"type": "string"}}, "required": ["customer"]}

os.environ.update(OPENAI_BASE_URL=URL + "/v1", OPENAI_API_KEY="test", ANTHROPIC_BASE_URL=URL, ANTHROPIC_API_KEY="test")
gpt, claude = openai.OpenAI(max_retries=0), anthropic.Anthropic(max_retries=0)
ran: list[Any] = []


def run_tool(arguments: Any) -> str:
    ran.append(arguments)
    return RESULT


def chat(stream: bool) -> str:
    history: list[Any] = [{"role": "user", "content": QUESTION}]
    tools = [{"type": "function", "function": {"name": "lookup", "description": DESCRIPTION, "parameters": SCHEMA}}]
    request: dict[str, Any] = {"model": MODEL, "messages": history, "tools": tools, "max_tokens": TOKENS}
    for _ in range(2):
        message: Any
        if stream:
            with gpt.chat.completions.stream(**request) as events:
                events.until_done()
                message = events.current_completion_snapshot.choices[0].message
        else:
            message = gpt.chat.completions.create(**request).choices[0].message
        if not message.tool_calls:
            break
        history.append(message.model_dump(exclude_none=True))
        for call in message.tool_calls:
            history.append({"role": "tool", "tool_call_id": call.id, "content": run_tool(json.loads(call.function.arguments))})
    return str(message.content or "")


def responses(stream: bool) -> str:
    history: list[Any] = [{"role": "user", "content": QUESTION}]
    tools = [{"type": "function", "name": "lookup", "description": DESCRIPTION, "parameters": SCHEMA}]
    request: dict[str, Any] = {"model": MODEL, "input": history, "tools": tools, "max_output_tokens": TOKENS}
    for _ in range(2):
        response: Any
        if stream:
            with gpt.responses.stream(**request) as events:
                deltas = "".join(event.delta for event in events if event.type == "response.output_text.delta")
                response = events.get_final_response()
            calls = [item for item in response.output if item.type == "function_call"]
            assert calls or deltas == response.output_text, (deltas, response.output_text)
        else:
            response = gpt.responses.create(**request)
            calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            break
        history.extend(item.model_dump(exclude_none=True) for item in response.output)
        for call in calls:
            history.append({"type": "function_call_output", "call_id": call.call_id, "output": run_tool(json.loads(call.arguments))})
    return str(response.output_text)


def messages(stream: bool) -> str:
    history: list[Any] = [{"role": "user", "content": QUESTION}]
    tools = [{"name": "lookup", "description": DESCRIPTION, "input_schema": SCHEMA}]
    request: dict[str, Any] = {"model": MODEL, "messages": history, "tools": tools, "max_tokens": TOKENS}
    for _ in range(2):
        message: Any
        if stream:
            with claude.messages.stream(**request) as events:
                message = events.get_final_message()
        else:
            message = claude.messages.create(**request)
        content = message.content or []  # Ollama sends null when the model says nothing
        calls = [block for block in content if block.type == "tool_use"]
        if not calls:
            break
        results = [{"type": "tool_result", "tool_use_id": call.id, "content": run_tool(call.input)} for call in calls]
        history.extend([{"role": "assistant", "content": content}, {"role": "user", "content": results}])
    return "".join(block.text for block in content if block.type == "text")


@tool(description=DESCRIPTION)
def lookup(customer: str) -> str:
    return run_tool({"customer": customer})


def agent(model: BaseChatModel) -> str:
    steps = create_agent(model, [lookup]).stream({"messages": [{"role": "user", "content": QUESTION}]}, stream_mode="values")
    for state in steps:
        if len(state["messages"]) >= 4:  # a small model may call the tool for ever
            break
    return str(state["messages"][-1].text)


def refusals() -> str:
    """Returns what each SDK makes of a refusal before the reply and of one in mid-stream."""
    seen: list[str] = []
    for text in os.environ["AGENT_REFUSED"].split("|"):
        request: dict[str, Any] = {"model": MODEL, "messages": [{"role": "user", "content": text}], "max_tokens": TOKENS, "stream": True}
        attempts: list[Callable[[], Any]] = [
            partial(gpt.chat.completions.create, **request),
            partial(gpt.responses.create, model=MODEL, input=text, stream=True),
            partial(claude.messages.create, **request),
        ]
        for attempt in attempts:
            try:
                list(attempt())
            except (openai.APIError, anthropic.APIError) as error:
                assert "Traceveil: " in str(error), error
                seen.append(type(error).__name__)
    return " ".join(seen)


def main() -> None:
    options: dict[str, Any] = {"model": MODEL, "max_tokens": TOKENS, "max_retries": 0}
    ways: dict[str, Callable[[], str]] = {
        f"{way.__name__} stream={stream}": partial(way, stream) for way in (chat, responses, messages) for stream in (False, True)
    }
    ways["langchain openai"] = lambda: agent(ChatOpenAI(streaming=True, **options))
    ways["langchain anthropic"] = lambda: agent(ChatAnthropic(streaming=True, **options))
    if "AGENT_REFUSED" in os.environ:
        ways["refusals"] = refusals
    for name, way in ways.items():
        ran.clear()
        print(json.dumps({"way": name, "text": way(), "ran": ran}), flush=True)


main()
