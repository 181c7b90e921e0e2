import { z } from 'zod';
import { Decompilation, functionLocation } from '../debugger/decompiled';
import { method, sessionParam, timeout } from '../define';

export const decompilerMethods = {
  decompile: method(
    'read',
    'A function as C, from the optional decompiler',
    {
      ...sessionParam,
      location: functionLocation,
      timeout: timeout.describe('Seconds to wait; 300 by default'),
    },
    Decompilation,
  ),
  installDecompiler: method(
    'action',
    'Download the decompiler, angr, into a Python environment of its own',
    {
      python: z.string().default('python3').describe('The Python to use: 3.10 or later'),
    },
    z.object({ folder: z.string() }),
  ),
};
