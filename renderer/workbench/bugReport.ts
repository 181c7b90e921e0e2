import { Bug } from 'lucide-react';
import type { Command } from '../state/contributions';
import { toast } from '../state/toasts';
import { platform, transport } from '../transport';
import { showForm } from '../widgets/FormDialog';

export const bugReportCommand: Command = {
  id: 'help.bugReport',
  title: 'Save a bug report…',
  icon: Bug,
  menu: 'Help',
  run: () =>
    showForm({
      title: 'Save a bug report',
      description:
        "It has versions, checks of the set-up, each session's state and the end of the diagnostic log.",
      fields: {
        data: {
          label: "The program's data",
          hint: 'Its name, arguments, environment, values and output.',
          options: ['Leave out', 'Include'],
          initial: 'Leave out',
        },
      },
      submitLabel: 'Save',
      async submit({ data }) {
        const withData = data === 'Include';
        const { report = '' } = await transport.call('doctor', { report: true, withData });
        if (await platform.saveText('gdb-driver-report.md', report)) toast('Saved the report.');
      },
    }),
};
