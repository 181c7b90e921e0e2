import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: 'renderer',
  base: './',
  plugins: [react()],
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    // The Chromium of the oldest Electron that we test on.
    target: 'chrome114',
    // The content security policy allows neither data: fonts nor inline scripts.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // The bundle is read from the local disk, where one file is faster than many.
    chunkSizeWarningLimit: 3000,
    reportCompressedSize: false,
  },
});
