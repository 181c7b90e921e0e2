import { findExecutable } from '../../platform/executables';
import type { Env } from '../../platform/paths';
import { perlCommand } from './perl';

// 0x5422 is TIOCNOTTY. A minimal Debian or Ubuntu has only perl-base, which lacks IO::Poll.
const PERL = `# gdb-driver program pane
$SIG{$_} = "IGNORE" for qw(HUP INT QUIT TSTP);
ioctl(STDIN, 0x5422, 0);
unless (eval { require IO::Poll }) { sleep 1 while -t STDIN; exit }
$poll = IO::Poll->new;
$poll->mask(\\*STDIN, IO::Poll::POLLHUP());
1 until $poll->poll > 0`;

const PYTHON = `import fcntl, select, signal, termios
for name in "HUP", "INT", "QUIT", "TSTP":
    signal.signal(getattr(signal, "SIG" + name), signal.SIG_IGN)
fcntl.ioctl(0, termios.TIOCNOTTY)
poll = select.poll()
poll.register(0, select.POLLHUP)
poll.poll()`;

/**
 * A command that keeps a terminal open, reads nothing, and ends when the terminal does. It gives
 * the terminal up as its controlling one, so that the debugged program can take it and get Ctrl-C.
 */
export function ttyHolderCommand(env: Env): string[] {
  // Perl starts ten times sooner, but does not know the ioctl by name.
  const usualIoctls = process.platform === 'linux' && !process.arch.startsWith('mips');
  const perl = usualIoctls && perlCommand(env, PERL);
  if (perl) return perl;
  // The one on PATH may be a version manager's slow shim.
  const python =
    findExecutable('/usr/bin/python3', env, '/') ?? findExecutable('python3', env, '/');
  if (python) return [python, '-ISc', PYTHON];
  return ['/bin/sh', '-c', 'trap "" INT QUIT TSTP; exec sleep 2147483647'];
}
