const SIDE_OF: Record<string, string> = { '-': 'left', '+': 'right' };

/** A unified diff, in the colours of the two sides. */
export function Patch({ text }: { text: string }) {
  return (
    <pre className="compare-patch mono selectable" aria-label="Patch">
      {text.split('\n').map((line, index) => (
        <div key={index} data-side={SIDE_OF[line.charAt(0)]}>
          {line}
        </div>
      ))}
    </pre>
  );
}
