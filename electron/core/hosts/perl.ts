import { findExecutable } from '../../platform/executables';
import type { Env } from '../../platform/paths';

/** Runs a script, if Perl is installed, without the person's options or a warning of their locale. */
export function perlCommand(env: Env, script: string): string[] | undefined {
  const perl = findExecutable('perl', env, '/');
  return perl ? ['/usr/bin/env', 'PERL5OPT=', 'PERL_BADLANG=0', perl, '-e', script] : undefined;
}
