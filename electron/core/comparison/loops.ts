import type { LoopFrame } from '../../../protocol';
import type { Side } from './side';
import type { Sources } from './sources';

/** Adds each loop's counters, by which people know an iteration better than by its number. */
export function withCounters(
  side: Side,
  stack: LoopFrame[],
  sources: Sources,
): Promise<LoopFrame[]> {
  return Promise.all(
    stack.map(async (frame) => {
      if (!frame.loops) return frame;
      const variables = await side.locals(frame.level);
      const loops = frame.loops.map((loop) => {
        const names: string[] =
          sources.line({ file: frame.file, line: loop.line })?.match(/\w+/g) ?? [];
        const counters = variables.filter(
          ({ kind, name }) => kind === 'integer' && names.includes(name),
        );
        return {
          ...loop,
          counters: Object.fromEntries(counters.map(({ name, value }) => [name, value])),
        };
      });
      return { ...frame, loops };
    }),
  );
}
