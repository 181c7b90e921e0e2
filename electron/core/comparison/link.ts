import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DriverError, remedy } from '../../../protocol';
import type { Services } from '../context';
import { errnoOf, writeAtomically } from '../../platform/files';
import { logSwallowed } from '../../platform/log';
import { each, type Pair } from './pair';

const VERSION = 1;

const linkFile = (core: Services) => join(core.paths.runtime, 'link.json');

export function saveLink(core: Services, sessions: Pair<string>): void {
  writeAtomically(linkFile(core), JSON.stringify({ version: VERSION, ...sessions }));
}

export function removeLink(core: Services): void {
  rmSync(linkFile(core), { force: true });
}

/** The ids of the two sessions that were named, or else of the linked pair. */
export function resolvePair(core: Services, given: Partial<Pair<string>>): Pair<string> {
  const { left, right } = given.left || given.right ? given : readLink(core);
  if (!left || !right) {
    throw new DriverError(
      'invalid_params',
      given.left || given.right ? 'Two sessions are needed.' : 'No sessions are linked.',
      remedy('link_sessions'),
    );
  }
  const sessions = each((side) => core.session({ left, right }[side]).id);
  if (sessions.left !== sessions.right) return sessions;
  throw new DriverError(
    'invalid_params',
    `${left} and ${right} are the same session.`,
    remedy('start_second'),
  );
}

function readLink(core: Services): Partial<Pair<string>> {
  try {
    const stored = JSON.parse(readFileSync(linkFile(core), 'utf8')) as Pair<string> & {
      version: number;
    };
    return stored.version === VERSION ? stored : {};
  } catch (error) {
    if (errnoOf(error) !== 'ENOENT') logSwallowed('read link', error);
    return {};
  }
}
