import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pollUntil } from '../../../platform/pollUntil';
import { unlessMissing } from '../../../platform/files';
import { isAlive } from '../../../platform/processIdentity';
import type { HostContext } from '../host';
import { perlCommand } from '../perl';

// It is Perl because a shell cannot tell `exit 130` from SIGINT. A tmux that sleeps in poll has
// nothing left to read; one that never does has had its turns within a second.
const SCRIPT = `# gdb-driver pane
@signals = qw(HUP INT QUIT TERM);
$SIG{$_} = "IGNORE" for @signals;
$file = shift;
defined($pid = fork) or die "fork: $!";
unless ($pid) { $SIG{$_} = "DEFAULT" for @signals; exec @ARGV; exit 127 }
$SIG{HUP} = sub { -t STDIN or kill("HUP", $pid), exit };
open(PID, ">", $file); print PID "$pid\\n"; close PID;
waitpid($pid, 0); $status = $?;
for (1 .. 500) {
  open(WAIT, "<", "/proc/" . getppid . "/wchan") or last;
  last if <WAIT> =~ /poll|select/;
  select(undef, undef, undef, 0.002);
}
$signal = $status & 127 or exit $status >> 8;
$SIG{$_} = "DEFAULT" for @signals;
exec "/bin/sh", "-c", "ulimit -c 0; kill -$signal \\$\\$"`;

/**
 * Wraps a command in a process that runs it, waits for tmux, and ends as it did. tmux closes a pane
 * as soon as its process exits, and can drop all but 4 KiB of what it had yet to read.
 */
export class Linger {
  private readonly pidFile: string;
  private readonly perl?: string[];

  constructor({ env, paths }: HostContext, sessionId: string) {
    this.pidFile = join(paths.sessions, `${sessionId}.pid`);
    this.perl = perlCommand(env, SCRIPT);
  }

  around(command: string[]): string[] {
    return this.perl ? [...this.perl, this.pidFile, ...command] : command;
  }

  async commandPid(panePid: number): Promise<number> {
    if (!this.perl) return panePid;
    const written = () => unlessMissing(() => readFileSync(this.pidFile, 'utf8'));
    await pollUntil(20_000, () => Boolean(written()) || !isAlive({ pid: panePid }));
    const pid = Number(written()) || panePid;
    rmSync(this.pidFile, { force: true });
    return pid;
  }
}
