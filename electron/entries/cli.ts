import { runCli } from '../cli/main';
import { verbs } from '../launcher/verbs';

void runCli(verbs, process.argv.slice(2)).then((status) => (process.exitCode = status));
