import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

const SCHEME = 'holdfast';

/** Shows text in a read-only editor. It is held in memory alone, so none of it reaches the disk. */
export class Documents implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly subscription = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => this.texts.get(query) ?? 'This text went with its window.',
    }),
    vscode.workspace.onDidCloseTextDocument(
      ({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.query),
    ),
  );

  async show(title: string, text: string, options?: vscode.TextDocumentShowOptions): Promise<void> {
    const query = randomUUID();
    this.texts.set(query, text);
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `${title.replace(/[/\\]/g, ' ')}.txt`, query });
    await vscode.window.showTextDocument(uri, options);
  }

  dispose(): void {
    this.subscription.dispose();
  }
}
