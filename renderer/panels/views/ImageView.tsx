import { useLayoutEffect, useMemo, useRef, useState } from 'react';
import { colours, pictureSummary, pixelText, readPicture } from '../../../presentation/pixels';
import type { Picture } from '../../../presentation/pixels';
import { useReading } from '../../state/query';
import type { Session, SessionParams } from '../../state/session';
import type { Point } from '../../widgets/graph/shape';
import { QueryView } from '../../widgets/QueryView';
import { Viewport } from '../../widgets/Viewport';
import { ViewBar, ViewFooter, type ViewProps } from './ViewPanel';

const SCALES = { readable: 0, fitted: 32, most: 128 };
/** Colouring this many takes a few milliseconds, after which the window has its turn. */
const PIXELS_A_TURN = 1 << 18;
const LEAST_OUTLINED = 6;

interface Painted {
  picture: Picture;
  canvas: OffscreenCanvas;
}

async function paint(session: Session, params: SessionParams<'image'>, signal: AbortSignal) {
  const picture = await readPicture((start) =>
    session.read('image', { ...params, start }, { signal }),
  );
  const { width, height } = picture;
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  const rows = Math.ceil(PIXELS_A_TURN / width);
  for (let first = 0; first < height && !signal.aborted; first += rows) {
    const { data } = colours(picture, first, Math.min(height, first + rows));
    context.putImageData(new ImageData(data, width), 0, first);
    await new Promise((resolve) => setTimeout(resolve));
  }
  return { picture, canvas };
}

async function pngOf({ canvas }: Painted): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(await canvas.convertToBlob());
  await new Promise((resolve) => (reader.onloadend = resolve));
  return (reader.result as string).split(',')[1]!;
}

function Pixels({ label, picture, canvas }: Painted & { label: string }) {
  const { width, height } = picture;
  const [pointed, setPointed] = useState<Point>();
  const bounds = useMemo(() => ({ x: 0, y: 0, width, height }), [width, height]);
  const pixel = pointed && pixelText(picture, pointed.x, pointed.y);
  return (
    <>
      <Viewport
        key={`${width} ${height}`}
        label={label}
        bounds={bounds}
        scales={SCALES}
        onPoint={(at) => setPointed(at && { x: Math.floor(at.x), y: Math.floor(at.y) })}
      >
        {(_, scale) => (
          <>
            <Copy of={canvas} scale={scale} />
            {pixel && scale >= LEAST_OUTLINED && (
              <svg className="image-pixel" aria-hidden>
                <rect {...pointed} width={1} height={1} strokeWidth={1.5 / scale} />
              </svg>
            )}
          </>
        )}
      </Viewport>
      <ViewFooter summary={pictureSummary(picture)}>
        <output className="mono">{pixel}</output>
      </ViewFooter>
    </>
  );
}

function Copy({ of, scale }: { of: OffscreenCanvas; scale: number }) {
  const element = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const context = element.current!.getContext('2d')!;
    context.globalCompositeOperation = 'copy';
    context.drawImage(of, 0, 0);
  }, [of]);
  return (
    <canvas
      ref={element}
      className="image-canvas"
      width={of.width}
      height={of.height}
      style={{ imageRendering: scale >= 1 ? 'pixelated' : 'auto' }}
    />
  );
}

export function ImageView({ view }: ViewProps) {
  const { expression, within, width, height, stride, format } = view;
  const params = { expression, within, width, height, stride, format };
  const query = useReading(paint, params, { follows: 'values' });
  const { data } = query;
  return (
    <>
      <ViewBar
        view={view}
        file={data && { type: 'png', encoding: 'base64', content: () => pngOf(data) }}
      />
      <QueryView query={query}>
        {(painted) => <Pixels label={`Image of ${expression}`} {...painted} />}
      </QueryView>
    </>
  );
}
