/** Builds the steps of a batch, for `View.act`. A point is in the pixels of the image. */

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { durationFromMs, type Duration } from "@bufbuild/protobuf/wkt";

import * as pb from "./pb.js";

export interface Point {
  x: number;
  y: number;
}
/** An element of the observation, or its id. */
export type Element = pb.Element | string;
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

/** Any action, by its kind in the API. */
export function action(kind: MessageInitShape<typeof pb.ActionSchema>["kind"]): pb.Action {
  return create(pb.ActionSchema, { kind });
}

function id(element: Element): string {
  return typeof element === "string" ? element : element.id;
}

function aim(target: Target) {
  return typeof target === "string" || "id" in target
    ? ({ case: "elementId", value: id(target) } as const)
    : ({ case: "point", value: target } as const);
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
  return action({ case: "drag", value: { ...options, path } });
}

export function buttonDown(point: Point, button?: pb.Button): pb.Action {
  return action({ case: "buttonDown", value: { point, button } });
}

export function buttonUp(point?: Point, button?: pb.Button): pb.Action {
  return action({ case: "buttonUp", value: { point, button } });
}

export function typeText(text: string): pb.Action {
  return action({ case: "typeText", value: { text } });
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

/** A field's text, a number, whether a box is checked, or an option's name. */
export function setValue(element: Element, value: string | number | boolean): pb.Action {
  return action({ case: "setValue", value: { elementId: id(element), value: String(value) } });
}

export function selectText(element: Element, start = 0, end?: number): pb.Action {
  return action({ case: "selectText", value: { elementId: id(element), start, end } });
}

export function insertText(element: Element, text: string, offset?: number): pb.Action {
  return action({ case: "insertText", value: { elementId: id(element), text, offset } });
}

export function increment(element: Element): pb.Action {
  return action({ case: "increment", value: { elementId: id(element) } });
}

export function decrement(element: Element): pb.Action {
  return action({ case: "decrement", value: { elementId: id(element) } });
}

export function showContextMenu(element: Element): pb.Action {
  return action({ case: "showContextMenu", value: { elementId: id(element) } });
}

export function performAction(element: Element, name: string): pb.Action {
  return action({ case: "performAction", value: { elementId: id(element), name } });
}

export function selectMenu(...path: string[]): pb.Action {
  return action({ case: "selectMenu", value: { path } });
}

/** In desktop coordinates. */
export function moveWindow(origin: Point): pb.Action {
  return action({ case: "moveWindow", value: { origin } });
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
