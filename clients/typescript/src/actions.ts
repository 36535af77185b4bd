/** Builds the steps of a batch, for `View.act`. A point is in the pixels of the image. */

import { create, isMessage, type MessageInitShape } from "@bufbuild/protobuf";
import { durationFromMs, type Duration } from "@bufbuild/protobuf/wkt";

import * as pb from "./pb.js";

export interface Point {
  x: number;
  y: number;
}
/** An element of the observation, its id, or a locator. */
export type Element = pb.Element | string | pb.Locator;
export type Target = Point | Element;
export type Modifier = "shift" | "ctrl" | "alt" | "cmd" | "mod";
export interface DragOptions {
  button?: pb.Button;
  modifiers?: Modifier[];
}
export interface ClickOptions extends DragOptions {
  count?: number;
}
/** In wheel notches; positive is right and down. */
export interface ScrollOptions {
  dx?: number;
  dy?: number;
  modifiers?: Modifier[];
}

export function duration(seconds: number): Duration {
  return durationFromMs(Math.round(seconds * 1000));
}

export function optionalDuration(seconds?: number): Duration | undefined {
  return seconds === undefined ? undefined : duration(seconds);
}

/** Any action, by its kind in the API. */
export function action(kind: MessageInitShape<typeof pb.ActionSchema>["kind"]): pb.Action {
  return create(pb.ActionSchema, { kind });
}

/** Is looked for when its step runs. `name` is the whole name, and `text` a part. */
export function locator(fields: MessageInitShape<typeof pb.LocatorSchema>): pb.Locator {
  return create(pb.LocatorSchema, fields);
}

function named(element: Element): { elementId?: string; locator?: pb.Locator } {
  if (typeof element === "string") return { elementId: element };
  return isMessage(element, pb.LocatorSchema) ? { locator: element } : { elementId: element.id };
}

/** The API would take a missing coordinate for 0. */
function whole({ x, y }: Point): Point {
  if (Number.isFinite(x) && Number.isFinite(y)) return { x, y };
  throw new TypeError(`a point needs a number for both x and y, not x: ${x}, y: ${y}`);
}

function aim(target: Target) {
  if (typeof target !== "string" && !("id" in target) && !isMessage(target, pb.LocatorSchema)) {
    return { case: "point", value: whole(target) } as const;
  }
  const { elementId = "", locator } = named(target);
  return locator
    ? ({ case: "locator", value: locator } as const)
    : ({ case: "elementId", value: elementId } as const);
}

export function click(target: Target, options: ClickOptions = {}): pb.Action {
  return action({ case: "click", value: { ...options, target: aim(target) } });
}

export function move(target: Target): pb.Action {
  return action({ case: "move", value: { target: aim(target) } });
}

export function scroll(target: Target, options: ScrollOptions): pb.Action {
  return action({ case: "scroll", value: { ...options, target: aim(target) } });
}

/** With `dropObservationId`, the last point is in that observation of another window. */
export function drag(
  path: Point[],
  options: DragOptions & { dropObservationId?: string } = {},
): pb.Action {
  return action({ case: "drag", value: { ...options, path: path.map(whole) } });
}

/** Give both by locator, or neither. */
export function dragTo(element: Element, goal: Element, options: DragOptions = {}): pb.Action {
  const { elementId: toElementId, locator: toLocator } = named(goal);
  return action({ case: "drag", value: { ...options, ...named(element), toElementId, toLocator } });
}

export function buttonDown(point: Point, button?: pb.Button): pb.Action {
  return action({ case: "buttonDown", value: { point: whole(point), button } });
}

export function buttonUp(point?: Point, button?: pb.Button): pb.Action {
  return action({ case: "buttonUp", value: { point: point && whole(point), button } });
}

export function typeText(text: string): pb.Action {
  return action({ case: "typeText", value: { text } });
}

/** A stored secret, into a password field. */
export function typeSecret(name: string): pb.Action {
  return action({ case: "typeText", value: { secret: name } });
}

export function paste(text: string): pb.Action {
  return action({ case: "paste", value: { text } });
}

/** Such as "Enter" or "ctrl+s". */
export function pressKey(chord: string, holdSeconds = 0): pb.Action {
  const hold = holdSeconds ? duration(holdSeconds) : undefined;
  return action({ case: "pressKey", value: { chord, hold } });
}

export function keyDown(key: string): pb.Action {
  return action({ case: "keyDown", value: { key } });
}

export function keyUp(key: string): pb.Action {
  return action({ case: "keyUp", value: { key } });
}

export function wait(seconds: number): pb.Action {
  return action({ case: "wait", value: { duration: duration(seconds) } });
}

export function waitFor(kind: MessageInitShape<typeof pb.ConditionSchema>["kind"]): pb.Action {
  return action({ case: "waitFor", value: { kind } });
}

/** The path is absolute, on the desktop's machine. `opener` is clicked to open the chooser. */
export function chooseFile(path: string, opener?: Element): pb.Action {
  return action({ case: "chooseFile", value: { path, ...(opener ? named(opener) : {}) } });
}

/** A field's text, a number, whether a box is checked, or an option's name. */
export function setValue(element: Element, value: string | number | boolean): pb.Action {
  return action({ case: "setValue", value: { ...named(element), value: String(value) } });
}

export function selectText(element: Element, start = 0, end?: number): pb.Action {
  return action({ case: "selectText", value: { ...named(element), start, end } });
}

export function insertText(element: Element, text: string, offset?: number): pb.Action {
  return action({ case: "insertText", value: { ...named(element), text, offset } });
}

export function increment(element: Element): pb.Action {
  return action({ case: "increment", value: named(element) });
}

export function decrement(element: Element): pb.Action {
  return action({ case: "decrement", value: named(element) });
}

export function showContextMenu(element: Element): pb.Action {
  return action({ case: "showContextMenu", value: named(element) });
}

export function performAction(element: Element, name: string): pb.Action {
  return action({ case: "performAction", value: { ...named(element), name } });
}

export function selectMenu(...path: string[]): pb.Action {
  return action({ case: "selectMenu", value: { path } });
}

/** In desktop coordinates. */
export function moveWindow(origin: Point): pb.Action {
  return action({ case: "moveWindow", value: { origin: whole(origin) } });
}

export function resizeWindow(width: number, height: number): pb.Action {
  return action({ case: "resizeWindow", value: { width, height } });
}

export function minimizeWindow(): pb.Action {
  return action({ case: "minimizeWindow", value: {} });
}

export function focusWindow(): pb.Action {
  return action({ case: "focusWindow", value: {} });
}

export function closeWindow(): pb.Action {
  return action({ case: "closeWindow", value: {} });
}
