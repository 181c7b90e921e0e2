// Prints the public surface of this checkout, to be kept when it is released.
import { Sandbox } from '../harness/sandbox';
import { surface } from './surface';

const box = new Sandbox();
console.log((await surface(box)).join('\n'));
await box.dispose();
