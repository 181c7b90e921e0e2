import { Flame } from 'lucide-react';
import { useLayoutEffect, useMemo, useRef, useState, type MouseEvent } from 'react';
import { tableSize } from '../../../presentation/views';
import type { Result } from '../../../protocol';
import { useTheme } from '../../state/preferences';
import { Empty } from '../../widgets/states';
import { heatOf, isMatrix, rangesOf } from './heat';
import { ViewFooter } from './ViewPanel';

/** The colours of the theme's scale, and then the one for what is not a number. */
function palette(): Uint8ClampedArray {
  const tokens = getComputedStyle(document.documentElement);
  const context = new OffscreenCanvas(257, 1).getContext('2d', { willReadFrequently: true })!;
  const scale = context.createLinearGradient(0, 0, 256, 0);
  ['low', 'middle', 'high'].forEach((stop, index) =>
    scale.addColorStop(index / 2, tokens.getPropertyValue(`--heat-${stop}`)),
  );
  context.fillStyle = scale;
  context.fillRect(0, 0, 256, 1);
  context.fillStyle = tokens.getPropertyValue('--breakpoint');
  context.fillRect(256, 0, 1, 1);
  return context.getImageData(0, 0, 257, 1).data;
}

const short = (value: number) => String(Number(value.toPrecision(5)));

interface HeatMapProps {
  label: string;
  table: Result<'table'>;
  /** A click on a cell. */
  onChoose: (place: { row: number; column: number }) => void;
}

export function HeatMap({ label, table, onChoose }: HeatMapProps) {
  const { rows, columns, rowStep, columnStep } = table;
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useTheme();
  const ranges = useMemo(() => rangesOf(table), [table]);
  const [pointed, setPointed] = useState<{ row: number; column: number }>();

  useLayoutEffect(() => {
    if (!canvas.current) return;
    const colours = new Uint32Array(palette().buffer);
    const image = new ImageData(columns.length, rows.length);
    const pixels = new Uint32Array(image.data.buffer);
    rows.forEach(({ cells }, row) =>
      cells.forEach((cell, column) => {
        const heat = heatOf(cell, ranges[column]);
        if (heat === undefined) return;
        const colour = Number.isNaN(heat) ? 256 : Math.round(heat * 255);
        pixels[row * columns.length + column] = colours[colour]!;
      }),
    );
    canvas.current.getContext('2d')!.putImageData(image, 0, 0);
  }, [rows, columns, ranges, theme]);

  if (!ranges.some(Boolean)) return <Empty icon={Flame} title="No numbers to colour" />;

  function placeOf({ clientX, clientY, currentTarget }: MouseEvent) {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    const row = Math.floor(((clientY - top) / height) * rows.length);
    return { row, column: Math.floor(((clientX - left) / width) * columns.length) };
  }

  const row = pointed && rows[pointed.row];
  const range = isMatrix(table) ? ranges[0] : undefined;
  const isSample = rowStep * columnStep > 1;
  const isPart = table.more || columns.length * columnStep < table.totalColumns;
  const extent = [
    isPart
      ? `the first ${rows.length * rowStep} × ${columns.length * columnStep}`
      : tableSize(table),
    ...(isSample ? [`sampled by ${rowStep} × ${columnStep}`] : []),
  ].join(', ');
  return (
    <>
      <div className="heat-map">
        <canvas
          ref={canvas}
          role="img"
          aria-label={label}
          width={columns.length}
          height={rows.length}
          onMouseMove={(event) => setPointed(placeOf(event))}
          onMouseLeave={() => setPointed(undefined)}
          onClick={(event) => {
            const place = placeOf(event);
            onChoose({ row: place.row * rowStep, column: place.column * columnStep });
          }}
        />
      </div>
      <ViewFooter
        summary={
          row
            ? `${row.name} ${columns[pointed.column]} = ${row.cells[pointed.column] ?? ''}`
            : extent
        }
      >
        {range ? short(range[0]) : 'least'}
        <span className="heat-scale" />
        {range ? short(range[1]) : 'most'}
      </ViewFooter>
    </>
  );
}
