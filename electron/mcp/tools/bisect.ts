import { z } from 'zod';
import {
  describeBisection,
  describeEvidence,
  describeSymptom,
} from '../../../presentation/comparison';
import { clip } from '../../../presentation/text';
import { REPLY_CHARS } from '../budget';
import { lines, paramsOf, tool } from '../tool';

const { good, bad, build, program, args, env, stdin, cwd, test, match, timeout } =
  paramsOf('bisect');

export const bisect = tool({
  name: 'bisect',
  title: 'Find the commit that broke it',
  description:
    'Given a commit at which a program worked, find the commit, the hunk and the line that broke it. It builds in a private clone, and leaves two sessions paused at that line. After a timeout, call it again to go on.',
  effect: 'destructive',
  params: {
    ...{ good, bad, build, program, args, env, stdin, cwd, test, match },
    timeout: timeout.default(50).describe('The budget in seconds'),
  },
  result: z.object({ sha: z.string().optional(), report: z.string() }),
  async run(input, call) {
    const found = await call.method('bisect', input);
    const { divergence } = found;
    const sessions = divergence?.sessions;
    if (sessions) call.choose(sessions.right);
    const report = lines(
      ...describeBisection(found),
      divergence?.symptom ? describeSymptom(divergence.symptom) : undefined,
      ...(divergence ? [divergence.summary, ...describeEvidence(divergence)] : []),
      sessions && `sessions: left ${sessions.left}, right ${sessions.right} (current)`,
      found.patch,
    );
    const text = clip(report, REPLY_CHARS);
    return { data: { sha: found.commit?.sha, report: text }, text };
  },
});
