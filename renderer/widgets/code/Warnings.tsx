import { Info } from 'lucide-react';
import { Banner } from '../states';

/** What an answer says that it leaves out. */
export function Warnings({ warnings = [] }: { warnings?: (string | undefined)[] }) {
  const text = warnings.filter(Boolean).join(' ');
  if (!text) return null;
  return (
    <Banner tone="warning" icon={Info}>
      {text}
    </Banner>
  );
}
