import * as vscode from 'vscode';
import type { Finding } from '../../../ptyhost/system/hazards';
import type { Services } from '../../services';
import { counted, oneLine } from '../../views/wording';
import { runVerb, withProgress } from '../caller';
import type { Documents } from '../documents';
import { type Action, subjectsOf } from '../targets';

const MARKS = { ok: '✓', warning: '!', failure: '✗' };

function describe({ result, check, detail, remedy }: Finding): string {
  return `${MARKS[result]} ${check}: ${oneLine(detail)}${remedy ? `\n    ${oneLine(remedy)}` : ''}`;
}

export function doctor({ host }: Services, documents: Documents): Action {
  return async (first) => {
    const ssh = subjectsOf([first])[0]?.place?.ssh;
    const findings = await withProgress('Checking that terminals survive…', () =>
      runVerb<Finding[]>(host, ssh, 'doctor'),
    );
    const count = (result: Finding['result']) =>
      findings.filter((finding) => finding.result === result).length;
    const summary = `${count('ok')} passed, ${counted(count('warning'), 'warning')}, ${counted(count('failure'), 'failure')}.`;
    const text = [`Holdfast on ${ssh ?? 'this machine'}: ${summary}`, '', ...findings.map(describe), ''].join(
      '\n',
    );
    await documents.show('Holdfast Doctor', text, { preview: false, viewColumn: vscode.ViewColumn.Active });
  };
}
