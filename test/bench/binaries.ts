// The first answers about a large stripped library, and what a long one costs a step.
import { execFileSync } from 'node:child_process';
import { at, program } from '../harness/programs';
import type { Sandbox } from '../harness/sandbox';
import { interleave, medianOf, timed, type Row } from './measure';

const LIBCRYPTO = execFileSync('gcc', ['-print-file-name=libcrypto.so.3'], {
  encoding: 'utf8',
}).trim();
const STEPS = 5;
const location = 'CRYPTO_free';

async function firstPages(box: Sandbox): Promise<Row[]> {
  const inNewSession = (method: 'strings' | 'xrefs') => async () => {
    const gdb = await box.spawn(LIBCRYPTO);
    const time = await timed(async () => {
      const page = await (method === 'xrefs' ? gdb.xrefs({ location }) : gdb.strings());
      if (!page.more) throw new Error(`${method} gave less than a page.`);
    });
    await gdb.stop();
    return time;
  };
  const tool =
    (command: string, ...args: string[]) =>
    () =>
      timed(() => execFileSync(command, [...args, LIBCRYPTO], { stdio: 'ignore' }));
  const times = await interleave({
    strings: inNewSession('strings'),
    xrefs: inNewSession('xrefs'),
    binutils: tool('strings'),
    objdump: tool('objdump', '-d'),
  });
  const unit = 'ms';
  return [
    {
      work: "The first page of libcrypto's strings",
      ours: times.strings,
      peer: 'strings',
      theirs: times.binutils,
      unit,
    },
    {
      work: 'The first page of references',
      ours: times.xrefs,
      peer: 'objdump -d',
      theirs: times.objdump,
      unit,
      atMost: 1,
    },
  ];
}

async function stepBeside(box: Sandbox): Promise<Row> {
  const gdb = await box.spawn({
    program: program('behave.c'),
    args: ['spin'],
    env: { LD_PRELOAD: LIBCRYPTO },
  });
  await gdb.break({ location: at('behave.c', 'TICK'), temporary: true });
  await gdb.run();
  const scan = () => gdb.xrefs({ location, count: 50_000 });
  const { ours, theirs } = await interleave({
    theirs: () => timed(scan),
    async ours() {
      const scanning = scan();
      const time = await medianOf(STEPS, () => timed(() => gdb.stepi()));
      await scanning;
      return time;
    },
  });
  return {
    work: 'A step while all those are found',
    ours,
    peer: 'Finding them',
    theirs,
    unit: 'ms',
  };
}

export const binaries = async (box: Sandbox): Promise<Row[]> => [
  ...(await firstPages(box)),
  await stepBeside(box),
];
