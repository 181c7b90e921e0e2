// Follows a debugger from prompt to prompt, whoever types, and publishes what happens.
import { randomBytes } from 'node:crypto';
import { DriverError, type Author, type JournalEntry, type Snapshot } from '../../../protocol';
import type { Breakpoint, Stop } from '../../../protocol';
import { logSwallowed, swallow } from '../../platform/log';
import type { DebuggerRecord } from '../session/registry';
import { Dialogue, type DialogueListener, type DialogueTerminal } from './dialogue';
import { PERSON, type Exchange } from './exchange';
import { Extractor } from './extract';
import { Inspector } from './inspector';
import { Journal } from './journal';
import type { CommandKind } from './profile';
import type { LoadedProfile } from './profiles';
import { resumes, type Program } from './program';
import { Status } from './status';
import { fill } from './template';
import type { EventLog } from './wire/events';

export interface Surroundings {
  cwd: string;
  events: EventLog;
  program: Program;
  terminal: DialogueTerminal;
  record: (changes: Partial<DebuggerRecord>) => void;
}

/** A command on its way, and then what came of it. */
export interface Action {
  exchange: Exchange;
  kind?: CommandKind;
  entry?: JournalEntry;
  /** Clients have been told that the program runs. */
  resumed: boolean;
  /** What our last read printed, if this is an Enter that makes the debugger repeat that read. */
  repeatedAnswer?: string;
  answered?: boolean;
  error?: string;
  stop?: Stop;
  snapshot?: Snapshot;
}

export class PromptDebugger implements DialogueListener {
  readonly status: Status;
  readonly journal: Journal;
  readonly extract: Extractor;
  readonly dialogue: Dialogue;
  readonly inspector: Inspector;
  readonly program: Program;
  /** The latest command, until its outcome has been published. */
  action?: Action;
  /** Settles when the prompt has been marked and the profile's set-up has run. */
  readonly prepared: Promise<void>;
  private prepare?: () => Promise<void>;
  private concluded?: Promise<Action>;
  private lastCommand = '';
  private breakpointsMayDiffer = true;

  constructor(
    readonly profile: LoadedProfile,
    private readonly around: Surroundings,
  ) {
    const { events, record, terminal, cwd, program } = around;
    this.program = program;
    this.status = new Status(profile.name, events);
    this.journal = new Journal(events);
    this.extract = new Extractor(profile, cwd);
    this.dialogue = new Dialogue(profile.prompt, terminal, this);
    const onBreakpoints = (breakpoints: Breakpoint[]) => {
      record({ breakpoints });
      events.publish('breakpoints', { breakpoints });
    };
    this.inspector = new Inspector(
      profile,
      this.dialogue,
      this.extract,
      onBreakpoints,
      () => program.stop,
    );
    this.action = { exchange: this.dialogue.current!, resumed: false };
    this.prepared = new Promise((resolve, reject) => {
      this.prepare = () => this.setUp().then(resolve, reject);
    });
  }

  get isRunning(): boolean {
    return this.action?.resumed ?? false;
  }

  /** Runs `work` with the prompt to itself, and then gives the person their line back. */
  inTurn<T>(request: Parameters<Status['inTurn']>[0], work: () => Promise<T>): Promise<T> {
    return this.status.inTurn(request, work).finally(() => this.restoreLine());
  }

  /** Enters a command as `author`, and resolves once its outcome has been published. */
  async act(command: string, author: Author): Promise<Action> {
    const exchange = await this.dialogue.ask(command, author);
    const action = await this.concluded;
    return action?.exchange === exchange ? action : { exchange, resumed: false };
  }

  async interrupt(): Promise<void> {
    const exchange = this.dialogue.current;
    if (!exchange) return;
    exchange.interrupts++;
    if (exchange.author) this.status.enter('interrupting');
    await this.around.terminal.send('\x03');
  }

  markRunning(): void {
    if (!this.action || this.action.resumed) return;
    this.action.resumed = true;
    this.inspector.trees?.invalidate();
    this.status.enter('running');
    this.around.events.publish('running', { author: this.action.exchange.author! });
  }

  knows(line: string): boolean {
    return this.extract.kindOf(line || this.lastCommand) !== undefined;
  }

  began(exchange: Exchange): void {
    if (!exchange.author) return;
    this.publish();
    const isRepeat = exchange.command === '' && this.profile.prompt.repeats;
    const repeatedAnswer = isRepeat ? this.inspector.lastAnswer : undefined;
    const command = isRepeat && repeatedAnswer === undefined ? this.lastCommand : exchange.command;
    const kind = command ? this.extract.kindOf(command) : undefined;
    const entry = command ? this.journal.add(command, exchange.author) : undefined;
    this.lastCommand = command || this.lastCommand;
    // If it changes nothing, no read of ours need follow it and push its answer out of view.
    const onlyLooks = !kind && !!command && this.profile.looks?.test(command);
    if (repeatedAnswer === undefined) this.inspector.forget({ keepsAnswers: onlyLooks });
    this.action = { exchange, kind, entry, resumed: false, repeatedAnswer };
    if (resumes(kind)) this.markRunning();
    else this.status.enter('executing');
  }

  progressed(exchange: Exchange, cursorLine: string): void {
    const { action, status } = this;
    if (action?.exchange !== exchange || status.state === 'starting') return;
    if (!action.resumed && this.extract.running(exchange.ending)) this.markRunning();
    // Once a program has printed anything, what looks like a question is its own.
    const mayAsk = !action.resumed || exchange.size === 0;
    const asked = mayAsk && this.profile.questions.find(({ pattern }) => pattern.test(cursorLine));
    if (!asked) {
      if (status.state === 'waiting') status.enter(action.resumed ? 'running' : 'executing');
    } else if (!asked.answer || !exchange.isDriven) {
      status.enter('waiting', { cause: asked.cause, text: cursorLine.trim() });
    } else if (!action.answered) {
      action.answered = true;
      this.around.terminal.send(`${asked.answer}\r`).catch(swallow('adapter: answer'));
    }
  }

  /** An asynchronous debugger may show its prompt while the program still runs. */
  isComplete(exchange: Exchange): boolean {
    const { action, extract } = this;
    if (!this.profile.prompt.asynchronous || action?.exchange !== exchange) return true;
    const { ending, interrupts, isDriven } = exchange;
    const isUnderWay = (action.resumed && isDriven) || extract.running(ending);
    return (
      !isUnderWay || interrupts > 1 || extract.announcesStop(ending) || !!extract.error(ending)
    );
  }

  ended(exchange: Exchange): void {
    if (this.action?.exchange !== exchange) return;
    this.status.renewPatience();
    this.concluded = this.conclude(this.action);
  }

  private async conclude(action: Action): Promise<Action> {
    const { exchange } = action;
    const isFirst = this.prepare !== undefined;
    this.interpret(action, exchange.ending, isFirst);
    const prepare = this.prepare;
    this.prepare = undefined;
    await prepare?.();
    try {
      await this.lookFurther(action, isFirst);
    } catch (error) {
      // The person has entered another command. What is known so far has been published.
      logSwallowed('adapter: look further', error);
    }
    if (this.action !== action) return action;
    this.publish();
    this.status.enter('idle');
    if (action.repeatedAnswer === exchange.output) this.repeatForPerson();
    else this.restoreLine();
    return action;
  }

  private interpret(action: Action, text: string, isFirst: boolean): void {
    const { extract, program } = this;
    const { exchange, kind } = action;
    program.noteLaunch(extract.running(exchange.output)?.pid);
    const mayHaveStopped = action.resumed || isFirst || extract.announcesStop(text);
    const found = mayHaveStopped ? extract.stop(text) : undefined;
    if (found) action.stop = program.noteStop(found, exchange, kind, this.inspector.breakpoints);
    else action.error = extract.error(text);
    const mayBindOrLapse = this.inspector.breakpoints.some((it) => it.pending || it.temporary);
    this.breakpointsMayDiffer ||= kind === 'setsBreakpoints' || (!!found && mayBindOrLapse);
  }

  /** Asks for what the command's own output does not tell. */
  private async lookFurther(action: Action, isFirst: boolean): Promise<void> {
    const { inspector, program } = this;
    const ask = this.profile.stop?.ask;
    if (ask && (action.resumed || isFirst) && !action.stop && !action.error)
      this.interpret(action, `${action.exchange.ending}\n${await inspector.read(ask)}`, isFirst);
    if (action.kind === 'selects' && program.stop.target === 'paused') {
      const { levelIsKnown, ...shown } = this.extract.frame(action.exchange.ending) ?? {};
      if ('level' in shown) program.stop = { ...program.stop, frame: shown };
      const frame = levelIsKnown ? undefined : (await inspector.stack()).selected;
      if (frame && this.action === action) program.stop = { ...program.stop, frame };
    }
    if (this.breakpointsMayDiffer) {
      await inspector.listBreakpoints();
      this.breakpointsMayDiffer = false;
    }
    if (action.stop?.target === 'paused' && this.around.events.wantsSnapshots)
      action.snapshot = await inspector.snapshot();
  }

  private publish(): void {
    if (!this.action) return;
    const { exchange, kind, entry, resumed, error, stop, snapshot } = this.action;
    const { events } = this.around;
    const latest = this.program.stop;
    this.action = undefined;
    // If the program never left its stop, clients who were told that it runs need that stop again.
    if (stop || resumed)
      events.publish(latest.target === 'exited' ? 'exited' : 'stopped', latest, snapshot);
    else if (kind === 'selects') events.publish('selected', { frame: latest.frame });
    else if (entry && !kind) events.publish('changed', { what: 'values' });
    const outcome = exchange.interrupts > 0 && !stop ? 'interrupted' : error ? 'error' : 'done';
    if (entry) this.journal.finish(entry, { outcome, error, stop });
  }

  private async setUp(): Promise<void> {
    const { prompt, setup, folder } = this.profile;
    const values = { token: randomBytes(4).toString('hex'), folder };
    if (prompt.marked) this.dialogue.mark(fill([prompt.marked], values));
    for (const command of prompt.mark ? [fill(prompt.mark, values), ...setup] : setup) {
      const error = this.extract.error(await this.inspector.read(command));
      if (error) throw new DriverError('spawn_failed', `\`${command}\` failed: ${error}.`);
    }
  }

  /** Their Enter repeated our read, where they meant their own last step. */
  private repeatForPerson(): void {
    const command = this.lastCommand;
    const kind = this.extract.kindOf(command);
    if (!resumes(kind) && kind !== 'selects') return;
    const author = { ...PERSON };
    this.inTurn({ method: 'repeat', author }, () => this.act(command, author)).catch(
      swallow('adapter: repeat'),
    );
  }

  private restoreLine(): void {
    if (!this.status.isWanted) this.dialogue.restoreLine().catch(swallow('adapter: restore line'));
  }
}
