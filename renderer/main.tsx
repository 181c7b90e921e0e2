import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './styles/tokens.css';
import './styles/base.css';
import { createRoot } from 'react-dom/client';
import { loadPreferences } from './state/preferences';
import { followSessions } from './state/tabs';
import { transport } from './transport';
import { App } from './workbench/App';
import { listenForKeys } from './workbench/keyboard';
import { keepMenuCurrent } from './workbench/nativeMenu';

addEventListener('error', ({ error }) => transport.logSwallowed('uncaught', error));
addEventListener('unhandledrejection', ({ reason }) => transport.logSwallowed('uncaught', reason));
followSessions();
listenForKeys();
keepMenuCurrent();
transport.connect();
void loadPreferences();
// The terminal and the source view measure a character once, so its font must be there first.
await document.fonts.load('1em "JetBrains Mono Variable"');
createRoot(document.getElementById('root')!).render(<App />);
