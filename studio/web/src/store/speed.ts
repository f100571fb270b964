/** The rows that `statetree check --speed` names. They are asked for only while their tab is open. */

import { create } from "zustand";
import { ask } from "./connection";
import type { SlowRow } from "./messages";
import { differs } from "./problems";
import { modelOf, type StudioState, studio, unsavedTexts, useStudio } from "./state";

export const speedPanel = "slow";

/** Longer than that of the problems, whose answer must not wait for this one. */
const pause = 500;

export interface PlacedSlowRow extends SlowRow {
  /** The ids of the items that it is about, several if aliases repeat the row. None if it is of another file. */
  items: string[];
}

interface Speed {
  /** The file that was asked about. There is none until the answer comes. */
  file?: string;
  refused: boolean;
  rows: readonly PlacedSlowRow[];
  /** What to say on an item's mark. */
  byItem: ReadonlyMap<string, string>;
}

const nothing: Speed = { file: undefined, refused: false, rows: [], byItem: new Map() };

export const useSpeed = create<Speed>(() => nothing);

function place(row: SlowRow, state: StudioState): PlacedSlowRow {
  const model = row.file === state.view?.file ? modelOf(row.file, state) : undefined;
  const items = model?.itemsAt(model.doc.offsetOf(row)) ?? [];
  return { ...row, items: items.map(({ id }) => id) };
}

async function check() {
  const state = studio();
  if (!state.view || state.supplied) return;
  const file = state.view.file;
  const { slow = [], problems = [], error } = await ask({ check: { path: file, unsaved: unsavedTexts(state), speed: true } });
  // The notes take room in the rail, and would move what is being clicked.
  while (document.documentElement.matches(":active")) await new Promise((resume) => setTimeout(resume, pause));
  if (differs(state, studio()) || studio().panel !== speedPanel) return;
  const rows = slow.map((row) => place(row, state));
  const byItem = new Map<string, string>();
  for (const { items, message, remedy } of rows) {
    for (const id of items) byItem.set(id, `${byItem.get(id) ?? ""}\n\n${message}\n${remedy}`.trim());
  }
  useSpeed.setState({ file, refused: !!error || problems.some(({ warning }) => !warning), rows, byItem });
}

export function watchSpeed() {
  let timer: ReturnType<typeof setTimeout> | undefined;
  useStudio.subscribe((state, before) => {
    const open = state.panel === speedPanel;
    const toggled = open !== (before.panel === speedPanel);
    if (!toggled && !(open && differs(state, before))) return;
    clearTimeout(timer);
    const afresh = toggled || state.view?.file !== before.view?.file || state.supplied !== before.supplied;
    if (afresh) useSpeed.setState(nothing);
    if (open) timer = setTimeout(check, afresh ? 0 : pause);
  });
}

export const slowRowKey = ({ file, line, column, message }: SlowRow) => `${file} ${line} ${column} ${message}`;
