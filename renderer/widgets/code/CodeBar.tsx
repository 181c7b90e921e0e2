import { ArrowLeft, CornerDownRight, Crosshair } from 'lucide-react';
import { useState } from 'react';
import type { FunctionInfo } from '../../../protocol';
import { holds, type Trail } from '../../state/codeTrail';
import { useSession } from '../../state/context';
import { Button, IconButton } from '../Button';
import { BarInput } from '../inputs';
import { CODE_VIEWS, codeViewsOf, type CodeView } from './codeViews';
import './code.css';

interface CodeBarProps {
  kind: CodeView;
  trail: Trail;
  info?: FunctionInfo;
}

/** The controls that every view of a function has, for a `PanelBar`. */
export function CodeBar({ kind, trail, info }: CodeBarProps) {
  const session = useSession();
  const [typed, setTyped] = useState('');

  function goToTyped() {
    if (typed.trim()) session.reveal(kind, { location: typed });
    setTyped('');
  }

  function show(other: CodeView) {
    const { cursor } = session;
    const places = [cursor && 'address' in cursor ? cursor.address : undefined, trail.pc];
    if (info)
      session.reveal(other, { location: places.find((at) => holds(info, at)) ?? info.address });
  }

  return (
    <>
      <BarInput
        label="Go to a function or address"
        icon={CornerDownRight}
        value={typed}
        onChange={setTyped}
        onEnter={goToTyped}
      />
      {info && (
        <Button
          variant="quiet"
          className="code-function"
          title={`Show the calls to and from ${info.name}`}
          onClick={() => session.reveal('function', { location: info.address })}
        >
          <span className="mono truncate">{info.name}</span>
        </Button>
      )}
      <IconButton icon={ArrowLeft} label="Back" disabled={!trail.back} onClick={trail.back} />
      <IconButton
        icon={Crosshair}
        label="Go to the current instruction"
        disabled={!trail.pc}
        onClick={trail.goHome}
      />
      {codeViewsOf(session, kind).map((other) => (
        <IconButton
          key={other}
          icon={CODE_VIEWS[other].icon}
          label={CODE_VIEWS[other].label}
          disabled={!info}
          onClick={() => show(other)}
        />
      ))}
    </>
  );
}
