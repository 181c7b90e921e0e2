import type { terminalMethods } from '../../../protocol/core/terminals';
import type { Handlers } from '../context';
import { within } from '../../platform/deadline';
import { expectOutput } from './expect';
import { encodeKey, isArrow } from './keys';
import { output, outputStats } from './output';
import { sendInput } from './pane';
import { paneOf } from './paneOf';
import { snapshot } from './snapshot';
import { sync } from './sync';
import { term } from './term';

export const terminalHandlers: Handlers<typeof terminalMethods> = {
  async keys({ keys, ...target }, { core }) {
    const terminal = await core.session(target.session).terminal();
    const application =
      keys.some(isArrow) && (await terminal.screen(target.pane)).applicationCursor;
    const encoded = keys.map((key) => encodeKey(key, application)).join('');
    return sendInput(core, target, Buffer.from(encoded), encoded);
  },

  type({ text, enter, ...target }, { core }) {
    const typed = enter ? `${text}\r` : text;
    return sendInput(core, target, Buffer.from(typed), typed);
  },

  sendBytes({ hex, ...target }, { core }) {
    return sendInput(core, target, Buffer.from(hex.replaceAll(' ', ''), 'hex'));
  },

  async screen({ session, pane, history }, { core }) {
    const terminal = await core.session(session).terminal();
    const { text, cols, rows } = await terminal.screen(pane, history);
    return { text, cols, rows };
  },

  async resize({ session: selector, pane, ...size }, { core }) {
    const session = core.session(selector);
    session.assertMayAct();
    return (await session.terminal()).resize(pane, size);
  },

  async waitExit({ session, timeout }, { core, signal }) {
    const terminal = await core.session(session).terminal();
    const exit =
      (await terminal.exit()) ??
      (await within(timeout, signal, (limit) => terminal.waitForExit(limit)));
    return { running: !exit, exitCode: exit?.code, signal: exit?.signal };
  },

  async focus({ session, pane }, { core }) {
    return (await core.session(session).terminal()).focus(pane);
  },

  expect: expectOutput,
  output,
  outputStats,
  paneOf,
  snapshot,
  sync,
  term,
};
