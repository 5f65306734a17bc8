import * as z from "zod";
import { Refusal } from "../../lib/refusal.ts";

/** One turn of a chat. */
export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

/** A model behind an OpenAI-compatible API. */
export interface Model {
  /** The URL that `/chat/completions` follows. */
  endpoint: string;
  name: string;
  maxTokens: number;
  key?: string;
}

const completion = z.object({
  choices: z.array(z.object({ message: z.object({ content: z.string().nullish() }) })).min(1),
});

/** The model's next turn. A failure ends the experiment, so that it is never graded as an answer. */
export async function chat(model: Model, messages: Message[]): Promise<string> {
  const url = `${model.endpoint.replace(/\/$/, "")}/chat/completions`;
  const refuse = (cause: string): Refusal =>
    new Refusal(`${url} ${cause}.`, "Answers so far are kept: mend that and run the same command.");
  const response = await fetch(url, {
    method: "POST",
    redirect: "error",
    headers: {
      "content-type": "application/json",
      ...(model.key && { authorization: `Bearer ${model.key}` }),
    },
    body: JSON.stringify({
      model: model.name,
      messages,
      temperature: 0,
      max_tokens: model.maxTokens,
    }),
  }).catch((error: Error) => {
    throw refuse(`cannot be reached (${error.message})`);
  });
  if (!response.ok) {
    throw refuse(`answered ${response.status}: ${(await response.text()).slice(0, 300)}`);
  }
  const reply = completion.safeParse(await response.json().catch(() => undefined));
  if (!reply.success) throw refuse("did not send a chat completion");
  return reply.data.choices[0].message.content ?? "";
}
