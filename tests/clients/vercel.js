// The Vercel AI SDK, as an app uses it. Its providers take their base URLs from the environment.
import { anthropic } from "@ai-sdk/anthropic";
import { openai } from "@ai-sdk/openai";
import { generateText, jsonSchema, stepCountIs, streamText, tool } from "ai";

const { api, stream, task, receipt } = JSON.parse(process.argv[2]);
const models = { chat: openai.chat, responses: openai.responses, messages: anthropic };
const seen = { mailed: [] };

const request = {
  model: models[api]("m"),
  prompt: task,
  maxRetries: 0,
  maxOutputTokens: 100,
  stopWhen: stepCountIs(2),
  onError: ({ error }) => (seen.error = error.message ?? error.error.message),
  tools: {
    mail: tool({
      inputSchema: jsonSchema({ type: "object", properties: { to: { type: "string" } } }),
      execute: async ({ to }) => {
        seen.mailed.push(to);
        return receipt;
      },
    }),
  },
};

try {
  seen.text = stream ? await streamText(request).text : (await generateText(request)).text;
} catch (error) {
  seen.error ??= error.message;
}
console.log(JSON.stringify(seen));
