import { execFile } from 'node:child_process';
import type { z } from 'zod';
import { DriverError } from '../../../protocol';
import { findExecutable } from '../../platform/executables';
import type { CallContext, Services } from '../context';

const MAX_ANSWER_BYTES = 256 << 20;

export function findTool(core: Services, name: string): string {
  const path = findExecutable(name, core.env, '/');
  if (path) return path;
  throw new DriverError('missing_tool', `Cannot find ${name}.`, `Install it, or put it on PATH.`);
}

/** Runs a build tool's query, which answers in JSON. */
export function ask<T>(
  [tool, ...args]: [string, ...string[]],
  cwd: string,
  schema: z.ZodType<T>,
  { core, signal }: CallContext,
): Promise<T> {
  const path = findTool(core, tool);
  const options = { cwd, env: core.env, signal, maxBuffer: MAX_ANSWER_BYTES };
  return new Promise((resolve, reject) => {
    execFile(path, args, options, (error, stdout, stderr) => {
      try {
        if (error) throw new Error(stderr.trim() || error.message);
        resolve(schema.parse(JSON.parse(stdout)));
      } catch (cause) {
        const line = [tool, ...args].join(' ');
        const message = `\`${line}\` failed: ${(cause as Error).message}`;
        reject(new DriverError('io_error', message, `Run it in ${cwd} to see why.`));
      }
    });
  });
}
