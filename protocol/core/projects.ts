import { z } from 'zod';
import { flag, method, natural, text } from '../define';

export const Problem = z
  .object({
    severity: z.enum(['error', 'warning', 'note']),
    message: z.string(),
    file: text('Absolute, if the file was found'),
    line: z.int(),
    column: z.int().optional(),
  })
  .meta({ id: 'Problem', description: 'What a compiler or linker said about one line' });
export type Problem = z.infer<typeof Problem>;

/** The `data` of the error `build_failed`. */
export type FailedBuild = { title: string; problems: Problem[]; output: string };

export const TargetInput = z.object({
  name: text('Its name in `inputs`'),
  description: z.string(),
  default: z.string().optional(),
  options: z.array(z.string()).optional(),
});
export type TargetInput = z.infer<typeof TargetInput>;

export const Target = z
  .object({
    name: text('What `spawn` takes as `launch`'),
    source: z.enum(['launch.json', 'cmake', 'ctest', 'cargo']),
    kind: text('Such as launch, attach, core, remote, executable, example or test'),
    detail: text('Its program and arguments, for people').optional(),
    inputs: z.array(TargetInput).optional().describe('What an editor would have asked for'),
    warnings: z.array(z.string()).optional().describe('Such as the keys that are not honoured'),
    unavailable: text('Why it cannot be started').optional(),
  })
  .meta({ id: 'Target' });
export type Target = z.infer<typeof Target>;

const folder = text("The project's folder; by default the current one").optional();

export const projectMethods = {
  targets: method(
    'read',
    'List what a folder offers to debug: launch.json, CMake, CTest and Cargo',
    { folder },
    z.object({
      folder: z.string(),
      trusted: z.boolean(),
      targets: z.array(Target),
      unasked: z
        .array(z.string())
        .describe('The build tools that were not run, because the folder is not trusted'),
      warnings: z.array(z.string()).describe('Why a file or a tool gave nothing'),
    }),
  ),
  trust: method(
    'action',
    "Let a folder's build tools and tasks run when it is opened",
    { folder, revoke: flag('Stop trusting it') },
    z.object({ folder: z.string(), trusted: z.boolean() }),
  ),
  trustedFolders: method(
    'read',
    'The folders that are trusted, latest first',
    {},
    z.object({ folders: z.array(z.string()) }),
  ),
  edit: method(
    'action',
    "Open a file in the user's editor, at a line",
    {
      file: text('Its path'),
      line: z.int().min(1).default(1).describe('The line'),
      column: natural('The column, from 1').optional(),
      detached: flag('Use the private tmux server even from inside tmux'),
    },
    z.object({
      editor: text('The command that was run'),
      session: text('The terminal that holds an editor with no window of its own').optional(),
    }),
  ),
};
