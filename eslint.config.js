import js from '@eslint/js';
import hooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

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
);
