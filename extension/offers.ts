import * as vscode from 'vscode';
import type { DefaultProfile } from './launcher/default-profile';
import { reportError } from './report';
import type { Tabs } from './tabs/tabs';

/** Suggestions that are made once, when they first matter. */
export class Offers implements vscode.Disposable {
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly storage: vscode.Memento,
    tabs: Tabs,
    private readonly defaultProfile: DefaultProfile,
  ) {
    this.subscription = tabs.onDidAdd(({ origin }) => {
      (origin === 'created' ? this.offerDefault() : this.offerScrollback()).catch(reportError);
    });
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private async offerDefault(): Promise<void> {
    if (this.defaultProfile.isInUse) return;
    const message = 'This terminal will outlive VS Code. Make every new terminal a Holdfast terminal?';
    if (await this.askOnce('default', message, 'Use as Default')) await this.defaultProfile.use();
  }

  private async offerScrollback(): Promise<void> {
    const settings = vscode.workspace.getConfiguration();
    const kept = settings.get('holdfast.scrollback', 0);
    const shown = settings.get('terminal.integrated.scrollback', 0);
    if (shown >= kept) return;
    const [keptText, shownText] = [kept, shown].map((lines) => lines.toLocaleString(vscode.env.language));
    const message = `Holdfast keeps ${keptText} lines of each terminal, but VS Code shows only ${shownText}.`;
    if (await this.askOnce('scrollback', message, `Show ${keptText} Lines`)) {
      await settings.update('terminal.integrated.scrollback', kept, vscode.ConfigurationTarget.Global);
    }
  }

  private async askOnce(topic: string, message: string, action: string): Promise<boolean> {
    const key = `offered.${topic}`;
    if (this.storage.get(key)) return false;
    await this.storage.update(key, true);
    return (await vscode.window.showInformationMessage(message, action, 'No Thanks')) === action;
  }
}
