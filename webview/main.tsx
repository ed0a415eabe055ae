import '@vscode/codicons/dist/codicon.css';
import './styles/page.css';
import './styles/terminals.css';
import './styles/history.css';
import './styles/usage.css';
import { render } from 'preact';
import { Overview } from './overview';

render(<Overview />, document.getElementById('page') as HTMLElement);
