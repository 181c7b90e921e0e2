// Programs for another processor than this machine's: which gdb reads them, and which qemu runs them.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { DriverError, remedy } from '../../../protocol';
import { findExecutable } from '../../platform/executables';
import type { Services } from '../context';
import { launchesProgram, type Launch } from './launchPlan';
import { readHeader } from './programFile';

interface Processor {
  /** As qemu names it. */
  name: string;
  /** What its name starts with in gdb's `set architecture`. */
  family: string;
  /** The prefixes of its cross tools, and their folders in /usr. */
  triplets: string[];
}

/** By ELF machine; then, where it matters, word size and byte order. */
const PROCESSORS: Record<string, [name: string, family: string, ...triplets: string[]]> = {
  3: ['i386', 'i386', 'i686-linux-gnu'],
  4: ['m68k', 'm68k', 'm68k-linux-gnu'],
  '8 32 big': ['mips', 'mips', 'mips-linux-gnu'],
  '8 32 little': ['mipsel', 'mips', 'mipsel-linux-gnu'],
  '8 64 big': ['mips64', 'mips', 'mips64-linux-gnuabi64'],
  '8 64 little': ['mips64el', 'mips', 'mips64el-linux-gnuabi64'],
  20: ['ppc', 'powerpc', 'powerpc-linux-gnu'],
  '21 64 big': ['ppc64', 'powerpc', 'powerpc64-linux-gnu'],
  '21 64 little': ['ppc64le', 'powerpc', 'powerpc64le-linux-gnu'],
  22: ['s390x', 's390', 's390x-linux-gnu'],
  40: ['arm', 'arm', 'arm-linux-gnueabihf', 'arm-linux-gnueabi', 'arm-none-eabi'],
  43: ['sparc64', 'sparc', 'sparc64-linux-gnu'],
  62: ['x86_64', 'i386', 'x86_64-linux-gnu'],
  83: ['avr', 'avr', 'avr'],
  94: ['xtensa', 'xtensa', 'xtensa-esp32-elf'],
  183: ['aarch64', 'aarch64', 'aarch64-linux-gnu', 'aarch64-none-elf'],
  '243 32 little': ['riscv32', 'riscv', 'riscv32-unknown-elf', 'riscv64-unknown-elf'],
  '243 64 little': ['riscv64', 'riscv', 'riscv64-linux-gnu', 'riscv64-unknown-elf'],
  258: ['loongarch64', 'Loongarch', 'loongarch64-linux-gnu'],
};
const PROBE_MS = 20_000;

function processorOf(program: string): Processor {
  const header = Buffer.from(readHeader(program, 'program').padEnd(20, '\0'), 'latin1');
  const isBig = header[5] === 2;
  const machine = isBig ? header.readUInt16BE(18) : header.readUInt16LE(18);
  const exact = `${machine} ${header[4] === 2 ? 64 : 32} ${isBig ? 'big' : 'little'}`;
  const [name, family, ...triplets] = PROCESSORS[exact] ??
    PROCESSORS[machine] ?? [`ELF machine ${machine}`, 'unknown'];
  return { name, family, triplets };
}

/** Chooses a gdb that knows the program's processor, and for qemu a sysroot. */
export async function fitToProcessor(
  core: Services,
  launch: Launch,
  isGdbNamed: boolean,
): Promise<{ launch: Launch; warnings: string[] }> {
  const { program, qemu } = launch;
  if (!program) return { launch, warnings: [] };
  if (qemu) emulatorFor(core, program);
  const { name, family, triplets } = processorOf(program);
  if (family === processorOf(process.execPath).family) return { launch, warnings: [] };

  const others = isGdbNamed ? [] : ['gdb-multiarch', ...triplets.map((each) => `${each}-gdb`)];
  let gdb = family === 'unknown' ? launch.gdb : undefined;
  for (const candidate of [launch.gdb!, ...others]) {
    const path = findExecutable(candidate, core.env, core.cwd);
    if (!gdb && path && (await knows(path, family, core))) gdb = path;
  }
  const isOnlyRead = launchesProgram(launch) && !qemu;
  const unknown = `${program} is for ${name}, which ${launch.gdb} does not know.`;
  if (!gdb && !isOnlyRead)
    throw new DriverError('missing_tool', unknown, remedy('install_multiarch'));

  const usual = [core.env.QEMU_LD_PREFIX, ...triplets.map((each) => `/usr/${each}`)];
  const sysroot =
    launch.sysroot ?? (qemu ? usual.find((path) => path && existsSync(`${path}/lib`)) : undefined);
  const warnings = [
    ...(gdb ? [] : [`${unknown} gdb-multiarch does.`]),
    ...(isOnlyRead ? [`${program} is for ${name}. To run it here, start it with \`qemu\`.`] : []),
  ];
  return { launch: { ...launch, gdb: gdb ?? launch.gdb, sysroot }, warnings };
}

export function emulatorFor(core: Services, program: string): string {
  const { name } = processorOf(program);
  const paths = [`qemu-${name}`, `qemu-${name}-static`].map((each) =>
    findExecutable(each, core.env, '/'),
  );
  const path = paths.find(Boolean);
  if (path) return path;
  throw new DriverError(
    'missing_tool',
    `${program} is for ${name}, and there is no qemu-${name}.`,
    'Install it, as with `apt install qemu-user`.',
  );
}

/** Given no argument, `set architecture` complains with the list of those that it takes. */
function knows(gdb: string, family: string, { env }: Services): Promise<boolean> {
  const args = ['-nx', '-batch', '-ex', 'python pass', '-ex', 'set architecture'];
  return new Promise((resolve) => {
    execFile(gdb, args, { env, timeout: PROBE_MS }, (_, __, complaint) =>
      resolve(complaint.includes(` ${family}`) && !/Python/i.test(complaint)),
    );
  });
}
