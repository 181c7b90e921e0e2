import type { terminalMethods } from '../../../protocol/core/terminals';
import type { Handlers } from '../core';
import { encodeKey, isArrow } from './keys';

export const terminalHandlers = {
  async keys({ session: selector, pane, keys }, { core }) {
    const session = core.session(selector);
    session.assertMayAct();
    const terminal = await session.terminal();
    const application = keys.some(isArrow) && (await terminal.screen(pane)).applicationCursor;
    await terminal.send(pane, Buffer.from(keys.map((key) => encodeKey(key, application)).join('')));
    return {};
  },

  async type({ session: selector, pane, text, enter }, { core }) {
    const session = core.session(selector);
    session.assertMayAct();
    await (await session.terminal()).send(pane, Buffer.from(enter ? `${text}\r` : text));
    return {};
  },

  async screen({ session, pane, history }, { core }) {
    const terminal = await core.session(session).terminal();
    const { text, cols, rows } = await terminal.screen(pane, history);
    return { text, cols, rows };
  },
} as Handlers<typeof terminalMethods>;
