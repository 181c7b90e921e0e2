import type { Excerpt, Frame } from '../protocol';
import type { Paint } from './paint';
import { baseName, clip } from './text';

const MAX_LINE = 200;

/** `file.c:12`; without source, the library or the address. */
export function placeOf({ file, line, library, pc }: Partial<Frame>): string {
  if (file) return line ? `${baseName(file)}:${line}` : baseName(file);
  return library ? baseName(library) : (pc ?? '');
}

/** `main at file.c:12`; without source, at its address. */
export function functionAndPlace({ function: name, file, line, pc }: Frame): string {
  const place = file ? `${baseName(file)}:${line}` : pc;
  return place ? `${name} at ${place}` : name;
}

/** A frame in full: its function and place, with its library and any notes. */
export function formatFrame(frame: Frame, paint: Paint): string {
  const place = frame.file
    ? `at ${paint('green', `${baseName(frame.file)}:${frame.line}`)}`
    : [frame.pc && `at ${frame.pc}`, frame.library && `in ${baseName(frame.library)}`]
        .filter(Boolean)
        .join(' ');
  const notes = [frame.inlined && '(inlined)', frame.comment && `; ${frame.comment}`]
    .filter(Boolean)
    .join(' ');
  return [paint('yellow', frame.function), place, notes && paint('dim', notes)]
    .filter(Boolean)
    .join(' ');
}

/** Numbered lines, with the frame's own marked. */
export function listExcerpt({ frame, start, lines }: Excerpt): string {
  const width = String(start + lines.length - 1).length;
  const listed = lines.map((line, index) => {
    const number = start + index;
    const mark = number === frame.line ? '>' : ' ';
    return `${mark} ${String(number).padStart(width)}  ${clip(line, MAX_LINE)}`.trimEnd();
  });
  return listed.join('\n');
}
