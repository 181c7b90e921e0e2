#!/usr/bin/env node
import { runVerb } from '../cli/main';
import { windowVerb } from '../cli/verbs/app';
import { openCommand } from '../launcher/commands';
import { WINDOW_AUTHOR } from '../window/launch';

void runVerb(windowVerb(openCommand), process.argv.slice(2), { author: WINDOW_AUTHOR }).then(
  (status) => (process.exitCode = status),
);
