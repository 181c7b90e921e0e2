import { SquarePen } from 'lucide-react';
import { defineFeature } from '../state/contributions';
import { openInEditor } from '../state/editor';
import { toast } from '../state/toasts';
import { BuildDrawer } from './BuildDrawer';

export default defineFeature({
  overlay: BuildDrawer,
  sessionCommands: [
    {
      id: 'source.edit',
      title: 'Open in editor',
      icon: SquarePen,
      menu: 'File',
      group: 'open',
      run: ({ cursor }) =>
        cursor && 'file' in cursor
          ? openInEditor(cursor)
          : toast('Put the cursor on a line first.'),
    },
  ],
});
