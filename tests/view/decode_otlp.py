"""Reads OTLP JSON lines with OpenTelemetry's protobuf definitions, and prints the spans."""

import base64
import json
import sys

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


def with_base64_ids(fields):
    """OTLP writes ids in hexadecimal, where protobuf's own JSON has base64."""
    for key in fields.keys() & {"traceId", "spanId", "parentSpanId"}:
        fields[key] = base64.b64encode(bytes.fromhex(fields[key])).decode()
    return fields


def plain(attributes):
    return {one.key: getattr(one.value, one.value.WhichOneof("value")) for one in attributes}


spans = []
for line in sys.stdin.buffer:
    request = ParseDict(json.loads(line, object_hook=with_base64_ids), ExportTraceServiceRequest())
    (resource,) = request.resource_spans
    for span in resource.scope_spans[0].spans:
        spans.append(
            {
                "name": span.name,
                "trace": span.trace_id.hex(),
                "id": span.span_id.hex(),
                "parent": span.parent_span_id.hex(),
                "start": span.start_time_unix_nano // 1000,
                "nanoseconds": span.end_time_unix_nano - span.start_time_unix_nano,
                "status": span.status.code,
                "events": [plain(event.attributes) for event in span.events],
                **plain(resource.resource.attributes),
                **plain(span.attributes),
            }
        )
json.dump(spans, sys.stdout)
