/** Breakpoints belong to items, so they stay put while lines come and go. */

import { create } from "zustand";
import type { Item } from "../model/items";
import { Model } from "../model/model";
import { titleOf } from "../model/words";
import { modelOf, type SourcePosition, studio } from "../store/state";
import { Doc } from "../yaml/doc";
import type { RunningFile, Trigger } from "./messages";
import { send } from "./protocol";

export interface Breakpoint {
  file: string;
  id: string;
  on: Trigger;
  title: string;
}

export const useBreakpoints = create<{ all: readonly Breakpoint[] }>(() => ({ all: [] }));

export const triggerWords: Record<Trigger, string> = { enter: "Entering", leave: "Leaving", take: "Taking" };

export function triggersOf(item: Item): Trigger[] {
  if (item.kind === "rule") return ["take"];
  // The nodes that only steer a behavior tree come and go in every cycle.
  const isTask = item.kind === "row" && item.children.length === 0 && !["check", "include"].includes(item.name);
  return item.kind === "state" || isTask ? ["enter", "leave"] : [];
}

export const isOn = (point: Breakpoint, file: string, item: Item, on: Trigger) =>
  point.file === file && point.id === item.id && point.on === on;

export function remove(point: Breakpoint) {
  useBreakpoints.setState(({ all }) => ({ all: all.filter((other) => other !== point) }));
}

export function toggle(file: string, item: Item, on: Trigger) {
  const { all } = useBreakpoints.getState();
  const known = all.find((point) => isOn(point, file, item, on));
  if (known) remove(known);
  else useBreakpoints.setState({ all: [...all, { file, id: item.id, on, title: titleOf(item) }] });
}

export function positionIn(model: Model | undefined, { id }: Breakpoint): SourcePosition | undefined {
  const item = model?.items.get(id);
  return model && item && { file: model.file, ...model.doc.positionOf(item.at) };
}

/** The model of the text that the agents run, which the editor's may have left behind. */
function runningModel({ path, text }: RunningFile): Model {
  const shown = modelOf(path);
  return shown?.doc.text === text ? shown : new Model(path, new Doc(text, /\.json$/i.test(path)), studio().catalog);
}

export function sendBreakpoints(files: readonly RunningFile[]) {
  const breakpoints = files.flatMap((file) => {
    const own = useBreakpoints.getState().all.filter((point) => point.file === file.path);
    const model = own.length > 0 ? runningModel(file) : undefined;
    return own.flatMap((point) => {
      const at = positionIn(model, point);
      return at ? [{ at, on: point.on }] : [];
    });
  });
  send({ do: "break", breakpoints });
}
