// Keeps one session's terminals alive where there is no tmux to do it.
import { holdTerminals } from '../core/hosts/pty/holder';

holdTerminals(process.argv[2]!);
