import { z } from 'zod';
import { natural, text } from './define';
import { Author, Breakpoint, Frame, JournalEntry, Question, SessionState, Stop } from './types';

/** Each goes out as `{event, seq, ...fields}`. `seq` grows by one with each event of a session. */
export const events = {
  state: z
    .object({ state: SessionState, question: Question.optional() })
    .describe('The session state changed'),
  running: z.object({ author: Author }).describe('The program resumed; every `ref` is now stale'),
  stopped: Stop.describe('The program settled at a stop'),
  exited: Stop.describe('The program ended'),
  selected: z
    .object({ frame: Frame.optional(), thread: z.int().optional() })
    .describe('Another frame or thread was selected'),
  changed: z
    .object({ what: z.enum(['values', 'symbols', 'annotations', 'recording']) })
    .describe('Something changed without a stop; read it again'),
  breakpoints: z
    .object({ breakpoints: z.array(Breakpoint) })
    .describe('The breakpoints changed; this is all of them'),
  log: z
    .object({ breakpoint: z.int(), text: text('The filled-in message') })
    .describe('A logpoint was hit'),
  command: z.object({ entry: JournalEntry }).describe('A journal entry was added or completed'),
  control: z.object({ holder: Author.optional() }).describe('Control was taken or released'),
  clients: z.object({ clients: z.array(Author) }).describe('A named client came or went'),
  gap: z
    .object({ missed: natural('How many events were lost') })
    .describe('This reader fell behind; read the state again. `seq` is that of the last one lost'),
};

export type EventName = keyof typeof events;
export type EventOf<E extends EventName> = { event: E; seq: number } & z.infer<(typeof events)[E]>;
export type SessionEvent = { [E in EventName]: EventOf<E> }[EventName];
