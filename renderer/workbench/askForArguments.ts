import { joinWords, splitWords } from '../../presentation/shellWords';
import { hasProcess, pause, restart } from '../state/runControl';
import type { Session } from '../state/session';
import { showForm } from '../widgets/FormDialog';

export function askForArguments(session: Session): void {
  showForm({
    title: 'Run with other arguments',
    fields: {
      text: {
        label: 'Arguments',
        initial: joinWords(session.view.info.args ?? []),
        hint: 'Quote as in a shell. Nothing is expanded.',
      },
    },
    submitLabel: hasProcess(session.view) ? 'Restart' : 'Run',
    async submit({ text }) {
      const args = splitWords(text);
      if (session.view.target === 'running') await pause(session);
      await session.call('configure', { args });
      void restart(session);
    },
  });
}
