"""A small agent that traces itself with real SDKs: agent.py SDK TRACEVEIL_URL MODEL_URL."""

import os
import sys

SYSTEM = os.environ["AGENT_SYSTEM_PROMPT"]
QUESTION = os.environ["AGENT_QUESTION"]


def openinference(traceveil: str, model: str) -> None:
    """Uses the OpenTelemetry SDK, with the OpenAI client instrumented."""
    from openai import OpenAI
    from openinference.instrumentation.openai import OpenAIInstrumentor
    from opentelemetry.exporter.otlp.proto.http import Compression
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider()
    exporter = OTLPSpanExporter(f"{traceveil}/v1/traces", compression=Compression.Gzip)
    provider.add_span_processor(BatchSpanProcessor(exporter))
    OpenAIInstrumentor().instrument(tracer_provider=provider)
    OpenAI(base_url=f"{model}/v1", api_key="unused").chat.completions.create(
        model="mock-model",
        messages=[{"role": "system", "content": SYSTEM}, {"role": "user", "content": QUESTION}],
    )
    provider.shutdown()


def langfuse(traceveil: str, model: str) -> None:
    """Uses the Langfuse SDK and its OpenAI wrapper, pointed straight at Traceveil."""
    os.environ["LANGFUSE_BASE_URL"] = traceveil
    from langfuse import get_client
    from langfuse.openai import OpenAI

    OpenAI(base_url=f"{model}/v1", api_key="unused").chat.completions.create(
        model="mock-model",
        messages=[{"role": "system", "content": SYSTEM}, {"role": "user", "content": QUESTION}],
    )
    get_client().shutdown()


if __name__ == "__main__":
    {"openinference": openinference, "langfuse": langfuse}[sys.argv[1]](*sys.argv[2:])
