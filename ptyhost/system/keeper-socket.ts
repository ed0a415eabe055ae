// A keeper's socket is named after its process, so that anyone can tell whether it lives without disturbing it.
const NAME = /^keeper-(\d+)-(\w+)$/;

const compact = (started: string) => started.replace(/\W/g, '');

export function keeperSocketName(pid: number, started: string): string {
  return `keeper-${pid}-${compact(started)}`;
}

export function keeperOfSocket(name: string) {
  const [, pid, start] = NAME.exec(name) ?? [];
  if (!pid) return undefined;
  return {
    pid: Number(pid),
    isSameProcess: (started: string | undefined) => compact(started ?? '') === start,
  };
}
