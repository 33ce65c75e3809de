// Prints what the Node client reads from two turns and a stream. Usage: node chat.js BASE_URL SESSION
import OpenAI from "openai";

const [baseURL, session] = process.argv.slice(2);
const client = new OpenAI({ baseURL, apiKey: "key", maxRetries: 0 });
const options = { headers: { "x-keepword-session": session } };
const question = "How long do I have to ask for a refund?";
const chat = (content) => ({ model: "scripted", messages: [{ role: "user", content }] });

const { data, response } = await client.chat.completions.create(chat(question), options).withResponse();
const streamed = await client.chat.completions.stream(chat(`Again: ${question}`), options).finalContent();
const final = await client.responses.stream({ model: "scripted", input: `Once more: ${question}` }, options).finalResponse();

const texts = [data.choices[0].message.content, streamed, final.output[0].content[0].text];
console.log(JSON.stringify({ verdict: response.headers.get("x-keepword-verdict"), texts }));
