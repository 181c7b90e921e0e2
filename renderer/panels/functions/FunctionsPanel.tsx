import { useState } from 'react';
import { useRequest, useSession } from '../../state/context';
import { relocated, type Destinations } from '../../state/sessionView';
import { FunctionCalls } from './FunctionCalls';
import { FunctionList } from './FunctionList';
import './functions.css';

/** The list, or over it the calls of the function that was last asked for. */
export function FunctionsPanel() {
  const session = useSession();
  const request = useRequest('function');
  const [closed, setClosed] = useState<Destinations['function']>();
  const opened = request === closed ? undefined : request;

  function close() {
    setClosed(request);
    session.showPanel('functions', { focus: true });
  }

  return (
    <div className="function-pages">
      <div className="function-page" inert={!!opened}>
        <FunctionList />
      </div>
      {opened && (
        <div className="function-page">
          <FunctionCalls
            key={opened.location}
            location={relocated(opened.location, opened)}
            onClose={close}
          />
        </div>
      )}
    </div>
  );
}
