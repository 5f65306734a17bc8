// OpenTelemetry's standard environment variables. An empty one counts as unset.

function variable(name: string): string | undefined {
  return Deno.env.get(`OTEL_${name}`)?.trim() || undefined;
}

/** An exporter's setting. The one for traces comes before the one for every signal. */
export function exporterSetting(name: string): string | undefined {
  return variable(`EXPORTER_OTLP_TRACES_${name}`) ?? variable(`EXPORTER_OTLP_${name}`);
}

/** Whether the endpoint's variable gives a whole URL, rather than a base for `/v1/traces`. */
export function hasTracesEndpoint(): boolean {
  return variable("EXPORTER_OTLP_TRACES_ENDPOINT") !== undefined;
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text.trim());
  } catch {
    return text.trim();
  }
}

/** The pairs of a list such as `a=1,b=x%20y`. */
export function pairsOf(list = ""): [string, string][] {
  return [...list.matchAll(/([^,=]+)=([^,]*)/g)]
    .map(([, name, value]) => [percentDecoded(name), percentDecoded(value)]);
}

/** What describes the program that the spans come from. */
export function resourceAttributes(service?: string): [string, string][] {
  const attributes = new Map(pairsOf(variable("RESOURCE_ATTRIBUTES")));
  const name = service ?? variable("SERVICE_NAME") ?? attributes.get("service.name");
  return [...attributes.set("service.name", name ?? "ouroboros")];
}
