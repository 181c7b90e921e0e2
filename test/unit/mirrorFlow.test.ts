import { afterEach, expect, test, vi } from 'vitest';
import { MAX_UNPARSED_BYTES, MirrorFlow } from '../../electron/window/mirrorFlow';

function setUp() {
  vi.useFakeTimers();
  const sizes: number[] = [];
  const source = { pause: vi.fn(), resume: vi.fn(), close: vi.fn() };
  const flow = new MirrorFlow(
    1,
    (sent) => 'bytes' in sent && sizes.push(sent.bytes.length),
    source,
  );
  return { flow, sizes, source };
}
afterEach(() => void vi.useRealTimers());

test('a lone echo goes at once, and what follows closely shares a message', () => {
  const { flow, sizes } = setUp();
  for (const size of [1, 2, 3]) flow.data(new Uint8Array(size));
  expect(sizes).toEqual([1]);
  vi.runAllTimers();
  expect(sizes).toEqual([1, 5]);
});

test('a viewer that falls behind is paused until it has parsed everything', () => {
  const { flow, source } = setUp();
  flow.data(new Uint8Array(MAX_UNPARSED_BYTES + 1));
  expect(source.pause).toHaveBeenCalledOnce();
  flow.acknowledge(MAX_UNPARSED_BYTES);
  vi.runAllTimers();
  expect(source.resume).not.toHaveBeenCalled();
  flow.acknowledge(1);
  vi.runAllTimers();
  expect(source.resume).toHaveBeenCalledOnce();
});

test('a large seed does not cause a pause, and so another seed', () => {
  const { flow, source } = setUp();
  flow.reset(new Uint8Array(MAX_UNPARSED_BYTES * 2), 80, 24);
  flow.data(new Uint8Array(10));
  expect(source.pause).not.toHaveBeenCalled();
});
