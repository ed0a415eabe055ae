import { sameSize } from '../../protocol/size';
import type { Ending, Environment } from '../../protocol/terminal';
import { postponeCollection } from '../../system/memory';
import { type Attachment, type Emit, type Seating, type Stage, Viewer } from './viewer';

/** What VS Code resizes a tab to when it reloads with that tab hidden. Typing in it still sets that size. */
const HIDDEN_TAB_SIZE = { columns: 80, rows: 30 };

export interface AudienceObserver {
  viewersChanged(): void;
  /** The user is now at the viewer with this environment. */
  userMoved(environment: Environment): void;
}

/** The viewers of one process, and which of them sets its size. */
export class Audience implements Seating {
  readonly viewers = new Set<Viewer>();
  /** When a person last typed in a viewer, or attached one from a tty. A tab may open where nobody looks. */
  visitedAt = 0;
  private leader: Viewer | undefined;
  private program = '';
  private cwd: string | undefined;
  private ending: Ending | undefined;

  constructor(
    readonly run: Stage,
    private readonly observer: AudienceObserver,
  ) {}

  /** The one viewer that is asked what the host cannot answer. */
  get spokesman(): Viewer | undefined {
    return this.leader ?? [...this.viewers].findLast((viewer) => viewer.canType);
  }

  add(attachment: Attachment, emit: Emit): Viewer {
    const viewer = new Viewer(this, attachment, emit);
    // A dropped link can leave the same viewer's last connection open for minutes.
    for (const other of this.viewers) if (other.attachment.viewer === attachment.viewer) other.detach();
    this.viewers.add(viewer);
    if (!attachment.tab && !attachment.painted) this.visitedAt = Date.now();
    this.observer.viewersChanged();
    if (this.ending) {
      viewer.end(this.ending);
      return viewer;
    }
    if (attachment.leads && viewer.canType && !this.leader) this.lead(viewer);
    else if (viewer.canType && !attachment.painted) this.noteUserAt(viewer);
    this.announce();
    viewer.feed.pump();
    if (!attachment.painted) viewer.probe();
    return viewer;
  }

  remove(viewer: Viewer): void {
    if (!this.viewers.delete(viewer)) return;
    if (this.leader === viewer) this.leader = undefined;
    this.observer.viewersChanged();
  }

  typedIn(viewer: Viewer): void {
    this.visitedAt = Date.now();
    postponeCollection();
    this.lead(viewer);
  }

  /** The viewer last typed in sets the size. */
  private lead(viewer: Viewer): void {
    if (this.leader === viewer) return;
    const tookOver = this.leader !== undefined;
    this.leader = viewer;
    this.noteUserAt(viewer);
    this.run.resize(viewer.feed.size);
    this.announce();
    if (tookOver) viewer.probe();
  }

  /** With no leader, dragging a sash is as clear a sign as typing. An editor's own layout passes are none. */
  resized(viewer: Viewer, settling: boolean): void {
    if (viewer.attachment.tab && sameSize(viewer.feed.size, HIDDEN_TAB_SIZE)) {
      if (this.leader === viewer) this.leader = undefined;
      this.announce();
    } else if (this.leader === viewer) this.run.resize(viewer.feed.size);
    else if (!this.leader && !settling && viewer.canType) this.lead(viewer);
  }

  pump(): void {
    for (const viewer of this.viewers) viewer.feed.pump();
  }

  repaint(): void {
    for (const viewer of this.viewers) viewer.feed.repaint();
  }

  showProgram(program: string, cwd?: string): void {
    this.program = program;
    this.cwd = cwd;
    this.announce();
  }

  end(ending: Ending): void {
    this.ending = ending;
    for (const viewer of this.viewers) viewer.end(ending);
  }

  private noteUserAt({ attachment }: Viewer): void {
    if (attachment.environment) this.observer.userMoved(attachment.environment);
  }

  private announce(): void {
    const { program, cwd } = this;
    for (const viewer of this.viewers) viewer.tell({ leads: viewer === this.leader, program, cwd });
  }
}
