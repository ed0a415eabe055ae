import { type ComponentChildren, createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { age, plural } from './format';

export const Now = createContext(0);

export function Age({ of }: { of: number }) {
  const date = new Date(of);
  return (
    <time dateTime={date.toJSON()} title={date.toLocaleString()}>
      {age(of, useContext(Now))}
    </time>
  );
}

export function Icon({ name, color }: { name: string; color?: string }) {
  return <i class={`codicon codicon-${name}`} style={{ color }} aria-hidden="true" />;
}

interface IconButtonProps {
  icon: string;
  label: string;
  tabIndex?: number;
  onClick(): unknown;
}

export function IconButton({ icon, label, ...rest }: IconButtonProps) {
  return (
    <button type="button" class="icon-button" title={label} aria-label={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

interface SelectProps<Value> {
  label: string;
  value: Value;
  options: readonly Value[];
  nameOf(value: Value): string;
  onChange(value: Value): void;
}

export function Select<Value>({ label, value, options, nameOf, onChange }: SelectProps<Value>) {
  return (
    <select
      aria-label={label}
      onChange={({ currentTarget }) => onChange(options[currentTarget.selectedIndex] ?? value)}
    >
      {options.map((option) => (
        <option key={option} selected={option === value}>
          {nameOf(option)}
        </option>
      ))}
    </select>
  );
}

export function Filter({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange(to: string): void;
}) {
  return (
    <input
      type="search"
      class="filter"
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
}

export function Empty({
  icon,
  title,
  children,
}: {
  icon: string;
  title: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Stands in for an answer that has not come. */
export function Awaited({ error }: { error?: string }) {
  return (
    <div role="status">
      <Empty
        icon={error ? 'error' : 'history'}
        title={error ? 'Cannot read transcripts' : 'Reading transcripts…'}
      >
        {error && <p>{error}</p>}
      </Empty>
    </div>
  );
}

export function Problems({ problems }: { problems: string[] }) {
  if (problems.length === 0) return null;
  return (
    <details class="problems">
      <summary>{plural(problems.length, 'transcript')} could not be read</summary>
      {problems.map((problem) => (
        <p key={problem}>{problem}</p>
      ))}
    </details>
  );
}
