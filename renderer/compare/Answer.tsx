import type { ReactNode } from 'react';
import { describeSymptom, evidenceOf } from '../../presentation/comparison';
import type { Divergence } from '../../protocol';
import { Patch } from './Patch';
import { SIDES, type Origin } from './store';

/** From what a user sees differ to its cause, a row each. */
export function Answer({ divergence, origin }: { divergence: Divergence; origin?: Origin }) {
  const { symptom, summary, then, notes, unstable, runs, seconds } = divergence;
  const { operands, chain, certainty, harmless } = evidenceOf(divergence);
  const ways = then ? SIDES.map((side) => `The ${side} ${then[side]}.`) : [];
  const remarks = [
    ...unstable.map(
      ({ path, first, second }) => `From run to run, ${path} varies (${first}, then ${second}).`,
    ),
    ...notes,
    `Each was run ${runs === 1 ? 'once' : `${runs} times`}, in ${seconds.toFixed(1)} s.`,
  ];
  return (
    <div className="compare-answer">
      <dl>
        <Row title="Commit">{origin?.lines.join('\n')}</Row>
        <Row title="Symptom">{symptom && describeSymptom(symptom)}</Row>
        <Row title={symptom ? 'Cause' : 'Result'}>
          <strong>{summary}</strong> {[...ways, ...operands, certainty].join(' ')}
        </Row>
        <Row title="Chain">{chain.join('\n')}</Row>
        <Row title="Harmless">{harmless}</Row>
        <Row title="Notes">{remarks.join(' ')}</Row>
      </dl>
      {origin?.patch && <Patch text={origin.patch} />}
    </div>
  );
}

function Row({ title, children }: { title: string; children: ReactNode }) {
  if (!children) return null;
  return (
    <>
      <dt className="muted">{title}</dt>
      <dd>{children}</dd>
    </>
  );
}
