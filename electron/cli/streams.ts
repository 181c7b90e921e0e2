import type { Paint } from '../../presentation/paint';
import type { Progress } from '../../protocol';

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
// eslint-disable-next-line no-control-regex -- these are what must not reach the terminal
const CONTROL = /\x1b\[\d+m|[\0-\x08\x0b-\x1f\x7f-\x9f]/g;

/** Writes lines that the debugged program may have had a hand in, and colours only a terminal. */
export class Printer {
  private readonly colours: boolean;
  private showsProgress = false;

  constructor(private readonly stream: NodeJS.WriteStream) {
    this.colours = stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
    // A reader such as `head` has all that it wants.
    stream.on('error', () => process.exit(0));
  }

  readonly paint: Paint = (style, text) =>
    this.colours ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;

  readonly print = (text: string): void => {
    this.clearProgress();
    this.stream.write(this.visible(text) + '\n');
  };

  /** On a terminal it rewrites one line; elsewhere it would be noise. */
  readonly progress = ({ message, done, total, output }: Progress): void => {
    if (!this.stream.isTTY) return;
    if (output) return this.print(output.replace(/\n$/, ''));
    const share = done !== undefined && total ? ` ${Math.floor((100 * done) / total)}%` : '';
    this.stream.write(`\r${this.visible(message + share).slice(0, this.stream.columns - 1)}\x1b[K`);
    this.showsProgress = true;
  };

  clearProgress(): void {
    if (this.showsProgress) this.stream.write('\r\x1b[K');
    this.showsProgress = false;
  }

  /** The escapes are JSON's, so that JSON stays valid. */
  private visible(text: string): string {
    return text.replace(CONTROL, (found) =>
      this.colours && found.length > 1
        ? found
        : `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}${found.slice(1)}`,
    );
  }
}
