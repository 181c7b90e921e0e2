import { basename } from 'node:path';
import * as vscode from 'vscode';

/** What the Variables view gives a command of its menu. */
interface Row {
  container?: { variablesReference?: number };
  variable?: { name: string; evaluateName?: string };
}

interface History {
  writes: { change: string; writer: string; file?: string; line?: number }[];
  earlier?: string;
}

const EXPRESSION = /[A-Za-z_]\w*(?:(?:\.|->|::)\w+|\[\w+\])*/;

/** Lists the last writes to a value, and goes back to the one that is chosen. */
export async function whoWrote({ container, variable }: Row = {}): Promise<void> {
  const { window, debug } = vscode;
  const session = debug.activeDebugSession;
  const expression = variable
    ? (variable.evaluateName ?? variable.name)
    : (atCursor() ?? (await window.showInputBox({ prompt: 'A variable, member or element' })));
  if (!session || !expression) return;
  const question = { expression, variablesReference: container?.variablesReference };
  const ask = (title: string, index?: number): Thenable<History> =>
    window.withProgress({ location: vscode.ProgressLocation.Notification, title }, () =>
      session.customRequest('gdb-driver/why', { ...question, index }),
    );

  const { writes, earlier } = await ask(`Running the program again to see who wrote ${expression}`);
  if (writes.length === 0)
    return void window.showInformationMessage(
      `No write to ${expression} was found. ${earlier ?? ''}`,
    );
  const items = writes.map(({ change, writer, file, line }, index) => ({
    label: change,
    description: writer,
    detail: file && `${basename(file)}:${line}`,
    index,
  }));
  const title = `Writes to ${expression}, newest first`;
  const chosen = await window.showQuickPick(items, {
    title,
    placeHolder: 'Choose one to go back to it',
  });
  if (chosen) await ask('Going back', chosen.index);
}

function atCursor(): string | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const { document, selection } = editor;
  const range = selection.isEmpty
    ? document.getWordRangeAtPosition(selection.active, EXPRESSION)
    : selection;
  return range && document.getText(range);
}
