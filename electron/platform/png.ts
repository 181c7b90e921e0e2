/** Encodes RGBA. The library is loaded only now, as every `drive` would otherwise pay for it. */
export async function encodePng(image: {
  width: number;
  height: number;
  data: Uint8ClampedArray;
}): Promise<Buffer> {
  const { PNG } = await import('pngjs');
  const png = new PNG({ width: image.width, height: image.height });
  png.data.set(image.data);
  return PNG.sync.write(png);
}
