import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { DRIVE, type Sandbox } from './sandbox';

/** The real `drive mcp`, under the SDK's own client. */
export class Agent {
  private constructor(readonly client: Client) {}

  static async start(box: Sandbox, ...flags: string[]): Promise<Agent> {
    const client = new Client({ name: 'test-agent', version: '1' });
    const args = [DRIVE, 'mcp', ...flags];
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, env: box.env, cwd: box.dir }),
    );
    // From now on the client checks each result against its tool's schema.
    await client.listTools();
    return new Agent(client);
  }

  async reply(name: string, input: object = {}, options?: RequestOptions) {
    const result = await this.client.callTool(
      { name, arguments: { ...input } },
      undefined,
      options,
    );
    const [{ text }] = result.content as [{ text: string }];
    // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each tool has its own shape
    return { text, data: result.structuredContent as any, isError: result.isError === true };
  }

  /** The structured result of a call that must succeed. */
  async call(name: string, input?: object, options?: RequestOptions) {
    const { text, data, isError } = await this.reply(name, input, options);
    if (isError) throw new Error(`${name} failed: ${text}`);
    return data;
  }

  /** The text of a call that must fail. */
  async refusal(name: string, input?: object): Promise<string> {
    const { text, isError } = await this.reply(name, input);
    if (!isError) throw new Error(`${name} ${JSON.stringify(input)} succeeded: ${text}`);
    return text;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.client.close();
  }
}
