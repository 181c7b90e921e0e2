// A buffer's bytes as colours. Numbers wider than a byte are taken to be little-endian.
import type { PixelFormat, Result } from '../protocol';

// Node and browsers both have it, but this folder has the types of neither.
declare function atob(data: string): string;

type Band = Result<'image'>;
type Sample = 'u8' | 'u16' | 'f32' | 'f64' | '565';

/** The channels in the order of memory; `v` is grey, and `x` is unused. */
const FORMATS: Record<PixelFormat, [channels: string, sample: Sample]> = {
  gray8: ['v', 'u8'],
  gray16: ['v', 'u16'],
  gray32f: ['v', 'f32'],
  gray64f: ['v', 'f64'],
  rgb565: ['rgb', '565'],
  rgb8: ['rgb', 'u8'],
  bgr8: ['bgr', 'u8'],
  rgba8: ['rgba', 'u8'],
  bgra8: ['bgra', 'u8'],
  argb8: ['argb', 'u8'],
  bgrx8: ['bgrx', 'u8'],
  rgb32f: ['rgb', 'f32'],
  rgba32f: ['rgba', 'f32'],
};
const ARRAYS = { u8: Uint8Array, u16: Uint16Array, f32: Float32Array, f64: Float64Array };

export const PIXEL_FORMATS = Object.keys(FORMATS) as PixelFormat[];

export interface Picture extends Pick<Band, 'width' | 'height' | 'format' | 'unreadable'> {
  /** Each channel of each pixel. */
  samples: ArrayLike<number>;
  /** The samples that are shown as black and as full. */
  range: [number, number];
}

function samplesOf(data: string, format: PixelFormat) {
  const text = atob(data);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const sample = FORMATS[format][1];
  if (sample !== '565') return new ARRAYS[sample](bytes.buffer);
  const channels = new Uint8Array((bytes.length / 2) * 3);
  new Uint16Array(bytes.buffer).forEach((word, at) => {
    channels[3 * at] = word >> 11;
    channels[3 * at + 1] = (word >> 5) & 63;
    channels[3 * at + 2] = word & 31;
  });
  return channels;
}

/** Reads every band. Wide greys are stretched over their own range, which no format tells. */
export async function readPicture(read: (start: number) => Promise<Band>): Promise<Picture> {
  let band = await read(0);
  const { width, height, format } = band;
  const [channels, sample] = FORMATS[format];
  const samples = new ARRAYS[sample === '565' ? 'u8' : sample](width * height * channels.length);
  const isStretched = channels === 'v' && sample !== 'u8';
  const unreadable: number[] = [];
  let [least, most] = [Infinity, -Infinity];
  for (let start = 0; ; band = await read(start)) {
    if (band.width !== width || band.height !== height) return readPicture(read);
    const part = samplesOf(band.data, format);
    samples.set(part, start * width * channels.length);
    unreadable.push(...band.unreadable);
    for (let at = 0; isStretched && at < part.length; at++) {
      const value = part[at]!;
      if (value < least && value > -Infinity) least = value;
      if (value > most && value < Infinity) most = value;
    }
    start += band.count;
    if (!band.more) break;
  }
  const range: Picture['range'] = least <= most ? [least, most] : [0, sample[0] === 'f' ? 1 : 255];
  return { width, height, format, samples, unreadable, range };
}

/** Rows as RGBA, with every `step`th pixel of every `step`th row. What is no number is magenta. */
export function colours(picture: Picture, first = 0, end = picture.height, step = 1) {
  const { width, format, samples, range } = picture;
  const [channels, sample] = FORMATS[format];
  const [r, g, b] = [...'rgb'].map((name) => Math.max(0, channels.indexOf(name))) as [0, 0, 0];
  const a = channels.indexOf('a');
  const gain = 255 / (range[1] - range[0] || 1);
  const [redBlue, green] = sample === '565' ? [255 / 31, 255 / 63] : [gain, gain];
  const size = { width: Math.ceil(width / step), height: Math.ceil((end - first) / step) };
  const data = new Uint8ClampedArray(size.width * size.height * 4);
  const unreadable = new Set(picture.unreadable);
  const black = range[0];
  for (let y = first, to = 0; y < end; y += step) {
    const opaque = unreadable.has(y) ? 0 : 255;
    for (let x = 0; x < width; x += step, to += 4) {
      const at = (y * width + x) * channels.length;
      const isNumber = Number.isFinite(samples[at + r]! + samples[at + g]! + samples[at + b]!);
      data[to] = isNumber ? (samples[at + r]! - black) * redBlue : 255;
      data[to + 1] = isNumber ? (samples[at + g]! - black) * green : 0;
      data[to + 2] = isNumber ? (samples[at + b]! - black) * redBlue : 255;
      data[to + 3] = a < 0 ? opaque : samples[at + a]! * gain;
    }
  }
  return { ...size, data };
}

const numberText = (value: number, format: PixelFormat) =>
  String(FORMATS[format][1] === 'f32' ? Number(value.toPrecision(7)) : value);

/** Such as `(3, 4) r 255 g 0 b 0`. Nothing for a place outside the picture. */
export function pixelText(picture: Picture, x: number, y: number): string | undefined {
  const { width, height, format, samples, unreadable } = picture;
  if (!(x >= 0 && x < width && y >= 0 && y < height)) return undefined;
  if (unreadable.includes(y)) return `(${x}, ${y}) unreadable`;
  const [channels] = FORMATS[format];
  const values = [...channels].map((name, index) => {
    const value = numberText(samples[(y * width + x) * channels.length + index]!, format);
    return name === 'v' ? value : `${name} ${value}`;
  });
  return `(${x}, ${y}) ${values.join(' ')}`;
}

export function pictureSummary({ width, height, format, range, unreadable }: Picture): string {
  const [least, most] = range.map((value) => numberText(value, format));
  return [
    `${width} × ${height} ${format}`,
    format.startsWith('gray') && format !== 'gray8' && `from ${least} to ${most}`,
    unreadable.length > 0 && `${unreadable.length} of its rows unreadable`,
  ]
    .filter(Boolean)
    .join(', ');
}
