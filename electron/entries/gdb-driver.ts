#!/usr/bin/env node
import { runVerb } from '../cli/main';
import { openCommand } from '../launcher/commands';
import { windowVerb } from '../launcher/windowVerb';
import { WINDOW_AUTHOR } from '../window/launch';

void runVerb(windowVerb(openCommand), process.argv.slice(2), { author: WINDOW_AUTHOR }).then(
  (status) => (process.exitCode = status),
);
