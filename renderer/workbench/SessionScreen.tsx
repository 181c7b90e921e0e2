import { Dock } from './Dock';

export function SessionScreen() {
  return <Dock narrow={false} />;
}
