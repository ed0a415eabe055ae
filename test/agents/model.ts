// A model server for the three APIs that the agents speak. It answers `say X` with `heard X`, and
// `make X` by asking to run a command that creates the file X.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const usage = { input_tokens: 10, output_tokens: 5 };

function anthropic({ answer, command }, { model }, serial) {
  const input = JSON.stringify({ command, description: 'Make a file' });
  const [block, delta] = command
    ? [
        { type: 'tool_use', id: `toolu_${serial}`, name: 'Bash', input: {} },
        { type: 'input_json_delta', partial_json: input },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: answer },
      ];
  return [
    {
      type: 'message_start',
      message: { id: `msg_${serial}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: command ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function responses({ answer, command }, _request, serial) {
  const call = { cmd: command, sandbox_permissions: 'require_escalated', justification: 'Make a file' };
  const item = command
    ? {
        type: 'function_call',
        call_id: `call_${serial}`,
        name: 'exec_command',
        arguments: JSON.stringify(call),
      }
    : {
        type: 'message',
        role: 'assistant',
        id: `msg_${serial}`,
        content: [{ type: 'output_text', text: answer }],
      };
  const id = `resp_${serial}`;
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage: { ...usage, total_tokens: 15 } } },
  ];
}

function gemini({ answer, command }) {
  const part = command
    ? { functionCall: { name: 'run_shell_command', args: { command } } }
    : { text: answer };
  const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 };
  return [
    { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata },
  ];
}

function chat({ answer, command }, { model }, serial) {
  const call = { name: 'bash', arguments: JSON.stringify({ command, description: 'Make a file' }) };
  const delta = command
    ? { tool_calls: [{ index: 0, id: `call_${serial}`, type: 'function', function: call }] }
    : { content: answer };
  const chunk = (choice) => ({
    id: `chat_${serial}`,
    object: 'chat.completion.chunk',
    model,
    choices: [{ index: 0, ...choice }],
  });
  return [
    chunk({ delta: { role: 'assistant', ...delta } }),
    {
      ...chunk({ delta: {}, finish_reason: command ? 'tool_calls' : 'stop' }),
      usage: { prompt_tokens: 10, completion_tokens: 5 },
    },
  ];
}

const APIS = [
  [/\/v1\/messages(\?|$)/, anthropic],
  [/\/v1\/responses$/, responses],
  [/enerateContent/, gemini],
  [/\/chat\/completions$/, chat],
];
const ORDER = /(say|make) (word-\w+)/g;
const TOOL_RESULT = /"(tool_result|function_call_output|functionResponse|tool_call_id)"/;

export class Model {
  /** The turns that each request held, such as `['say word-a', 'heard word-a', 'say word-b']`. */
  requests = [];
  gate = Promise.resolve();
  server = createServer((request, response) => void this.serve(request, response));

  async listen() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    return this;
  }

  /** Holds every answer back until the returned function is called. */
  hold() {
    let release;
    this.gate = new Promise((resolve) => {
      release = resolve;
    });
    return release;
  }

  /** The fullest history that came with this prompt. An agent's request for a title holds the prompt alone. */
  historyOf(prompt) {
    return this.requests.filter((turns) => turns.at(-1) === prompt).sort((a, b) => b.length - a.length)[0];
  }

  async serve(request, response) {
    const body = await text(request).catch(() => '');
    const [, api] = APIS.find(([path]) => path.test(request.url)) ?? [];
    if (!api || !body) return void response.writeHead(404).end('{}');
    const parsed = JSON.parse(body);
    const history = JSON.stringify(parsed.messages ?? parsed.input ?? parsed.contents);
    const serial = this.requests.push([...new Set(history.match(/(say|make|heard) word-\w+/g))]);
    const order = [...history.matchAll(ORDER)].at(-1);
    const [, verb, word = 'nothing'] = order ?? [];
    const mustRun = verb === 'make' && parsed.tools?.length && !TOOL_RESULT.test(history.slice(order.index));
    const events = api(mustRun ? { command: `touch ${word}` } : { answer: `heard ${word}` }, parsed, serial);
    await this.gate;
    if (request.url.includes(':generateContent')) return void response.end(JSON.stringify(events[0]));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events)
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end(api === chat ? 'data: [DONE]\n\n' : '');
  }

  close() {
    this.server.closeAllConnections();
    this.server.close();
  }
}
