// The tab of a terminal in the editor area shows the API only its label, and many are called `bash`.

export interface Slot {
  label: string;
  /** The front tab of the active column. */
  isActive: boolean;
}

export interface EditorChange<View> {
  /** Each column's terminal tabs. */
  slots: Slot[][];
  before: View[][];
  /** Those that may have entered the editor area. */
  others: View[];
  /** Those that have opened or become active since, the latest first. A tab that is moved becomes active. */
  touched: View[];
}

/** Which view is in each slot. */
export function inferColumns<View extends { name: string }>({
  slots,
  before,
  others,
  touched,
}: EditorChange<View>): (View | undefined)[][] {
  const labels = slots.flat().map(({ label }) => label);
  const views = before.flat();
  const vacancies = ({ name }: View) =>
    labels.filter((label) => label === name).length - views.filter((view) => view.name === name).length;
  const touchedFirst = (some: View[]) => [
    ...new Set([...touched.filter((view) => some.includes(view)), ...some]),
  ];
  const take = (view: View | undefined) => view && views.splice(views.indexOf(view), 1)[0];

  while (views.length > labels.length) {
    const suspects = touchedFirst(views);
    take(suspects.find((view) => vacancies(view) < 0) ?? suspects[0]);
  }
  while (views.length < labels.length) {
    const suspects = touchedFirst(others).filter((view) => !views.includes(view));
    const entrant = suspects.find((view) => vacancies(view) > 0) ?? suspects[0];
    if (!entrant) break;
    views.push(entrant);
  }

  const latest = touched.find((view) => views.includes(view));
  const rules: ((view: View, slot: Slot, column: number) => boolean | undefined)[] = [
    (view, { label, isActive }) => isActive && view === latest && view.name === label,
    (view, { label }, column) =>
      view.name === label && before.length === slots.length && before[column]?.includes(view),
    (view, { label }) => view.name === label,
    () => true,
  ];
  return rules.reduce<(View | undefined)[][]>(
    (filled, rule) =>
      slots.map((column, at) =>
        column.map((slot, index) => filled[at]?.[index] ?? take(views.find((view) => rule(view, slot, at)))),
      ),
    [],
  );
}
