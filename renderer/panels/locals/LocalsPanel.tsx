import { Variable } from 'lucide-react';
import { useMemo } from 'react';
import type { Value } from '../../../protocol';
import { useSessionView } from '../../state/context';
import { useLocals } from '../../state/locals';
import { shownFrame } from '../../state/sessionView';
import { KeptTree } from '../../widgets/values/KeptTree';
import { Empty } from '../../widgets/states';

/** What gcc and clang declare for a range `for` and for `assert`. */
const COMPILER_MADE = /^__(for_(range|begin|end)|(range|begin|end)\d+|PRETTY_FUNCTION__|func__)$/;

const listed = (variables: Value[], returned?: Value) => [
  ...(returned ? [{ ...returned, name: '(returned)' }] : []),
  ...variables.filter(({ name }) => !COMPILER_MADE.test(name)),
];

export function LocalsPanel() {
  const query = useLocals();
  const scope = useSessionView((view) => shownFrame(view)?.function);
  const hasSource = useSessionView((view) => !!shownFrame(view)?.file);
  const returned = useSessionView((view) =>
    shownFrame(view)?.level === 0 ? (view.past ?? view).stop?.returnValue : undefined,
  );
  const variables = query.data?.variables;
  const data = useMemo(() => variables && listed(variables, returned), [variables, returned]);
  const empty = (
    <Empty
      icon={Variable}
      title="No locals"
      hint={!hasSource && 'This code has no debug information.'}
    />
  );
  return <KeptTree label="Locals" query={{ ...query, data }} scope={scope} empty={empty} />;
}
