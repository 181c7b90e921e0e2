import { FileQuestionMark } from 'lucide-react';
import { useSessionView } from '../../state/context';
import { shownFrame } from '../../state/sessionView';
import { LocateButton } from '../../widgets/LocateSource';
import { Banner } from '../../widgets/states';

export function MissingSource() {
  const file = useSessionView((view) => {
    const shown = shownFrame(view)?.file;
    return shown && view.sources[shown]?.error ? shown : undefined;
  });
  if (!file) return null;
  return (
    <Banner tone="warning" icon={FileQuestionMark} actions={<LocateButton file={file} />}>
      <strong>The source is missing, so this is its disassembly.</strong> <code>{file}</code>
    </Banner>
  );
}
