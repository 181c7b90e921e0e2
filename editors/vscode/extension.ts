// Registers `drive dap` with VS Code. All the debugging is the adapter's.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import type { Result, SessionInfo } from '../../protocol';
import { whoWrote } from './whoWrote';

const TYPE = 'gdb-driver';
const NEW_TARGETS = ['session', 'pid', 'processId', 'core', 'remote', 'launch'];

const commandFor = (name: 'drive' | 'app') =>
  vscode.workspace.getConfiguration(TYPE).get<string>(name)!;

export function activate({ subscriptions }: vscode.ExtensionContext): void {
  const { debug, commands } = vscode;
  subscriptions.push(
    debug.registerDebugAdapterDescriptorFactory(TYPE, {
      createDebugAdapterDescriptor: ({ workspaceFolder }) =>
        new vscode.DebugAdapterExecutable(commandFor('drive'), ['dap'], {
          cwd: workspaceFolder?.uri.fsPath,
        }),
    }),
    debug.registerDebugConfigurationProvider(TYPE, { resolveDebugConfiguration: resolve }),
    debug.registerDebugConfigurationProvider(
      TYPE,
      { provideDebugConfigurations: async () => (await liveSessions()).map(attaching) },
      vscode.DebugConfigurationProviderTriggerKind.Dynamic,
    ),
    commands.registerCommand('gdb-driver.attach', async () => {
      const chosen = await chooseSession();
      if (chosen) await debug.startDebugging(undefined, chosen);
    }),
    commands.registerCommand('gdb-driver.why', whoWrote),
    commands.registerCommand('gdb-driver.open', openWindow),
  );
}

/** With nothing named, as on F5 with no launch.json, the live sessions are offered. */
async function resolve(_: unknown, given: vscode.DebugConfiguration) {
  if (given.request === 'launch' || NEW_TARGETS.some((key) => given[key])) return given;
  const chosen = await chooseSession();
  return chosen && { ...given, ...chosen };
}

function missing(name: 'drive' | 'app'): Error {
  return new Error(
    `Cannot run ${commandFor(name)}. Install gdb-driver, or set ${TYPE}.${name} to its path.`,
  );
}

async function liveSessions(): Promise<SessionInfo[]> {
  const { stdout } = await promisify(execFile)(commandFor('drive'), ['list', '--json']).catch(
    (error: NodeJS.ErrnoException) =>
      Promise.reject(error.code === 'ENOENT' ? missing('drive') : error),
  );
  return (JSON.parse(stdout) as Result<'list'>).sessions.filter(({ alive, sock }) => alive && sock);
}

function attaching({ id, name, title }: SessionInfo): vscode.DebugConfiguration {
  return { type: TYPE, request: 'attach', name: `${name ?? title} (${id})`, session: id };
}

async function chooseSession(): Promise<vscode.DebugConfiguration | undefined> {
  const items = (await liveSessions()).map((info) => ({
    label: info.name ?? info.title,
    description: `${info.id}, ${info.state}`,
    detail: info.cwd,
    info,
  }));
  if (items.length === 0)
    throw new Error('No session is live. Start one with `drive spawn PROGRAM`.');
  const chosen = items.length === 1 ? items[0] : await vscode.window.showQuickPick(items);
  return chosen && attaching(chosen.info);
}

/** On the session being debugged, or else on the project's folder. */
async function openWindow(): Promise<void> {
  const active = vscode.debug.activeDebugSession;
  const info: SessionInfo | undefined =
    active?.type === TYPE ? await active.customRequest('gdb-driver/session') : undefined;
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const args = info ? ['--session', info.id] : folder ? [folder] : [];
  const child = spawn(commandFor('app'), ['--json', ...args], {
    // VS Code sets this for its extensions, and it would keep Electron from opening a window.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await once(child, 'spawn').catch(() => Promise.reject(missing('app')));
  const [line] = await Promise.race([once(child.stdout, 'data'), once(child.stdout, 'end')]);
  const { url, error } = JSON.parse(String(line ?? '{}')) as { url?: string; error?: Error };
  if (error) throw new Error(error.message);
  // With no display, as in a remote window, it serves the web mode instead.
  if (url) await vscode.env.openExternal(vscode.Uri.parse(url));
}
