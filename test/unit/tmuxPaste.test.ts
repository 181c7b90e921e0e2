import { expect, test } from 'vitest';
import { Typist } from '../../electron/core/hosts/tmux/input';

// No registry has tmux 3.7, so the matrix cannot try it.
test.for([
  ['-dpr', false],
  ['-dprS', true],
] as const)('a paste gets -S only if tmux lists it: %s', ([flags, isVerbatim]) => {
  const usage = `paste-buffer (pasteb) [${flags}] [-s separator] [-b buffer-name] [-t target-pane]`;
  expect(new Typist('%1', usage).pasteCommand().join(' ').includes(' -S ')).toBe(isVerbatim);
});
