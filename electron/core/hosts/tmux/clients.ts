import { CLIENT_FLAGS } from './controlClient';
import { Format } from './formats';
import type { Command } from './server';

const CLIENT = new Format(['client_name', 'client_flags']);

/** Lists who is attached to the session that holds a pane. */
export function clientsCommand(pane: string): Command {
  return ['list-clients', '-t', pane, '-F', CLIENT.text];
}

/** The names of our own mirrors' clients, and of everybody else's. */
export function parseClients(output: string): { mirrors: string[]; people: string[] } {
  const clients = { mirrors: [] as string[], people: [] as string[] };
  for (const { client_name, client_flags } of CLIENT.parseLines(output)) {
    const ours = CLIENT_FLAGS.every((flag) => client_flags.split(',').includes(flag));
    clients[ours ? 'mirrors' : 'people'].push(client_name);
  }
  return clients;
}
