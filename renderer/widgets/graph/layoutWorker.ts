import { layOut } from './layout';
import type { Shape } from './shape';

self.onmessage = ({ data }: MessageEvent<string>) => postMessage(layOut(JSON.parse(data) as Shape));
