import {
  CLIENT_INFO_META_KEY,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type CallToolResult,
  type Implementation,
  type Tool as ListedTool,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { oneLine } from '../../presentation/text';
import { DriverError } from '../../protocol';
import { validate } from '../../protocol/validate';
import { createClient } from '../core';
import { swallow } from '../platform/log';
import { packageVersion } from '../platform/paths';
import { Context } from './context';
import { failure } from './errors';
import { instructions } from './instructions';
import { ProgressReporter } from './progress';
import type { Tool } from './tool';
import { Conversation, ToolCall } from './toolCall';
import { tools } from './tools';

interface Options {
  readOnly: boolean;
  signal: AbortSignal;
}

/** Serves until the client closes stdin. Sessions live on, for the person to take over. */
export async function serve({ readOnly, signal }: Options): Promise<void> {
  let conversation: Conversation | undefined;
  const converse = (name: string) =>
    (conversation ??= new Conversation(
      createClient({ author: { kind: 'agent', name }, readOnly }),
    ));
  // The client's first message chooses the revision of MCP.
  const connection = serveStdio(() => createServer(readOnly, converse));
  await new Promise((resolve) => {
    // The transport pauses stdin when it gives up on a client.
    process.stdin.once('end', resolve).once('pause', resolve);
    signal.addEventListener('abort', resolve);
  });
  await connection.close();
  conversation?.core.dispose();
}

function createServer(readOnly: boolean, converse: (name: string) => Conversation) {
  // Our own handlers, because a read-only server must explain the tools that it does not list.
  const { server } = new McpServer(
    { name: 'gdb-driver', version: packageVersion() },
    { instructions: instructions(readOnly) },
  );
  server.registerCapabilities({ tools: {} });

  server.setRequestHandler('tools/list', () => ({
    tools: tools.filter(({ effect }) => !readOnly || effect === 'read').map(describeTool),
  }));

  server.setRequestHandler('tools/call', async ({ params }, { mcpReq: request }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${params.name}.`);
    // From revision 2026-07-28 a client names itself in each request, and not at the start.
    const envelope = request.envelope as Record<string, Implementation> | undefined;
    const client = envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
    const conversation = converse(oneLine(client?.name || 'agent').slice(0, 100));

    const progressToken = params._meta?.progressToken;
    const reporter =
      progressToken === undefined
        ? undefined
        : new ProgressReporter((progress, message) => {
            const params = { progressToken, progress, message };
            request
              .notify({ method: 'notifications/progress', params })
              .catch(swallow('mcp.progress'));
          });
    const call = new ToolCall(conversation, request.signal, reporter?.report);
    return runTool(tool, params.arguments, call).finally(() => reporter?.stop());
  });
  return server;
}

async function runTool(tool: Tool, given: unknown, call: ToolCall): Promise<CallToolResult> {
  try {
    if (call.core.readOnly && tool.effect !== 'read')
      throw new DriverError('read_only', `${tool.name} is refused: this server is read-only.`);
    const input = validate(tool.name, { ...tool, summary: tool.title }, given);
    const { text, data, png } = await tool.run(input, call);
    const image =
      png && ({ type: 'image', mimeType: 'image/png', data: png.toString('base64') } as const);
    return {
      content: [{ type: 'text', text }, ...(image ? [image] : [])],
      structuredContent: data,
    };
  } catch (error) {
    return failure(DriverError.from(error));
  }
}

/** Many tools answer with a stop, whose fields need explaining only once. */
const STOP_FIELDS = new Set(Object.keys(Context.shape));
const isStop = ({ shape }: z.ZodObject) => [...STOP_FIELDS].every((field) => field in shape);

function describeTool({ name, title, description, effect, params, result }: Tool): ListedTool {
  return {
    name,
    title,
    description,
    inputSchema: toJsonSchema(params, 'input'),
    outputSchema: toJsonSchema(result, 'output', isStop(result) && name !== 'resume'),
    annotations: {
      readOnlyHint: effect === 'read',
      destructiveHint: effect === 'destructive',
      // The debugged program can do anything once it runs.
      openWorldHint: effect !== 'read',
    },
  };
}

/** Every schema takes room in the model's context, so what tells it nothing is left out. */
function toJsonSchema(
  schema: z.ZodObject,
  io: 'input' | 'output',
  isBare = false,
): ListedTool['inputSchema'] {
  const json = z.toJSONSchema(schema, {
    io,
    target: 'draft-7',
    override: ({ jsonSchema, path }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      // Results may gain fields.
      if (io === 'output' && jsonSchema.additionalProperties === false)
        delete jsonSchema.additionalProperties;
      if (isBare && STOP_FIELDS.has(path[1] as string)) delete jsonSchema.description;
      delete jsonSchema.propertyNames;
      delete jsonSchema.pattern;
      delete jsonSchema.id;
    },
  });
  delete json.$schema;
  return json as ListedTool['inputSchema'];
}
