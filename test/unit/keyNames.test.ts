import { expect, test } from 'vitest';
import { encodeKey } from '../../electron/core/terminals/keys';

test.each([
  ['C-c', '\x03'],
  ['^D', '\x04'],
  ['C-Space', '\0'],
  ['C-\\', '\x1c'],
  ['M-x', '\x1bx'],
  ['C-M-j', '\x1b\n'],
  ['enter', '\r'],
  ['Up', '\x1b[A'],
  ['C-Left', '\x1b[1;5D'],
  ['F1', '\x1bOP'],
  ['S-F11', '\x1b[23;2~'],
  ['S-Tab', '\x1b[Z'],
  ['é', 'é'],
  ['print 1', 'print 1'],
])('the key %s', (name, bytes) => expect(encodeKey(name, false)).toBe(bytes));
