import js from '@eslint/js';
import hooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const forbid = (files, ...patterns) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});
const noElectron = { regex: '^electron$', message: 'Only the desktop shell imports Electron.' };
const noRenderer = { regex: '/renderer/', message: 'Node code never imports the renderer.' };
const noFrontEnd = {
  regex: '\\.\\./(cli|mcp|web|desktop|window)/',
  message: 'The core does not know its front ends.',
};
const protocolOnly = {
  regex: '^(node:|electron$)|/electron/',
  message: 'The renderer imports only the protocol.',
};
const core = [noElectron, noRenderer, noFrontEnd];

export default defineConfig(
  { ignores: ['dist', 'release', 'test-results'] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{protocol,presentation,electron,renderer}/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  { files: ['renderer/**'], extends: [hooks.configs.flat.recommended] },
  {
    files: ['electron/{core,platform}/**'],
    // Its checks are for the CLI alone, and name the flags of other programs.
    ignores: ['electron/core/reports/doctor.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        ...['Literal[value', 'TemplateElement[value.cooked'].map((text) => ({
          selector: `${text}=/\\bdrive [a-z]|[ (\`]--[a-z]|\`-- /]:not([regex])`,
          message: 'The window and MCP show this too. Name a remedy in protocol/remedies.ts.',
        })),
      ],
    },
  },

  // Imports run one way: protocol <- core <- front ends.
  forbid(['protocol/**'], {
    regex: '^node:|/(electron|renderer)/',
    message: 'The protocol depends on nothing else of ours.',
  }),
  forbid(['electron/**/*.ts'], noElectron, noRenderer),
  forbid(['electron/{main,preload}.ts', 'electron/desktop/**'], noRenderer),
  forbid(['electron/core/**'], ...core),
  forbid(['electron/core/hosts/**'], ...core, {
    regex: '/adapters/',
    message: 'Hosts do not know adapters.',
  }),
  forbid(['electron/core/adapters/**'], ...core, {
    regex: '/hosts/',
    message: 'Adapters do not know hosts.',
  }),
  forbid(['renderer/**/*.{ts,tsx}'], protocolOnly),
  forbid(['renderer/panels/*/*.{ts,tsx}'], protocolOnly, {
    regex: '^\\.\\./[^.]|/panels/',
    message: 'Panels do not import panels; share through widgets or state.',
  }),
);
