// The official Node SDK, as an app uses it. Takes its settings as JSON, and prints what it got.
import OpenAI, { toFile } from "openai";

const { baseURL, scenario, stream, task, receipt } = JSON.parse(process.argv[2]);
const client = new OpenAI({ baseURL, apiKey: "sk-test", maxRetries: 0 });
const mail = {
  name: "mail",
  strict: true,
  parameters: {
    type: "object",
    properties: { to: { type: "string" } },
    required: ["to"],
    additionalProperties: false,
  },
};
const seen = { mailed: [], deltas: "" };

function sendMail({ to }) {
  seen.mailed.push(to);
  return receipt;
}

async function respond(request) {
  const body = { model: "m", tools: [{ type: "function", ...mail }], ...request };
  if (!stream) return client.responses.create(body);
  return client.responses
    .stream(body)
    .on("response.output_text.delta", (event) => (seen.deltas += event.delta))
    .finalResponse();
}

const scenarios = {
  async chat() {
    const tool = { ...mail, description: "Sends mail", function: sendMail, parse: JSON.parse };
    const runner = client.chat.completions.runTools({
      model: "m",
      messages: [{ role: "user", content: task }],
      tools: [{ type: "function", function: tool }],
      stream,
    });
    if (stream) runner.on("content", (delta) => (seen.deltas += delta));
    return runner.finalContent();
  },

  async responses() {
    const first = await respond({ input: task });
    const { call_id, arguments: given } = first.output.find(({ type }) => type === "function_call");
    const output = sendMail(JSON.parse(given));
    const input = [{ type: "function_call_output", call_id, output }];
    return (await respond({ previous_response_id: first.id, input })).output_text;
  },

  async batch() {
    const url = "/v1/chat/completions";
    const body = { model: "m", messages: [{ role: "user", content: task }] };
    const line = JSON.stringify({ custom_id: "a", method: "POST", url, body });
    const file = await toFile(Buffer.from(line), "in.jsonl");
    const uploaded = await client.files.create({ file, purpose: "batch" });
    const request = { input_file_id: uploaded.id, endpoint: url, completion_window: "24h" };
    const batch = await client.batches.retrieve((await client.batches.create(request)).id);
    const result = await (await client.files.content(batch.output_file_id)).json();
    return result.response.body.choices[0].message.content;
  },
};

try {
  seen.text = await scenarios[scenario]();
} catch (error) {
  if (!(error instanceof OpenAI.OpenAIError)) throw error;
  seen.error = error.code ?? error.message;
}
console.log(JSON.stringify(seen));
