import { FileDown } from 'lucide-react';
import { useEffect, useState } from 'react';
import { DriverError } from '../../protocol';
import { reportError } from '../state/toasts';
import { platform } from '../transport';
import { launchProgram } from './launchProgram';
import './start.css';

/** Panels are dragged too, and those drags are not ours. */
const carriesFiles = (event: DragEvent) => event.dataTransfer?.types.includes('Files') ?? false;

function open(file: File): void {
  const path = platform.pathOf?.(file);
  if (path) return void launchProgram(path);
  reportError(
    new DriverError(
      'unsupported',
      `This window cannot tell where ${file.name} is.`,
      'Type its path on the start screen instead.',
    ),
  );
}

/** Opens a program that is dropped anywhere on the window. */
export function DropTarget() {
  const [dragging, setDragging] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!carriesFiles(event)) return;
        event.preventDefault();
        event.stopPropagation();
        handle(event);
      };
      window.addEventListener(type, listener, { capture: true, signal: listening.signal });
    };
    on('dragover', () => setDragging(true));
    on('dragleave', ({ relatedTarget }) => setDragging(relatedTarget !== null));
    on('drop', ({ dataTransfer }) => {
      setDragging(false);
      for (const file of Array.from(dataTransfer?.files ?? [])) open(file);
    });
    return () => listening.abort();
  }, []);

  if (!dragging || !platform.pathOf) return null;
  return (
    <div className="drop-target">
      <p>
        <FileDown />
        Drop the program to debug it
      </p>
    </div>
  );
}
