/** What the console's server sends. Protobuf's JSON mapping leaves out what is 0, false or empty. */

interface Point {
  x: number;
  y: number;
}

interface Frame {
  width: number;
  height: number;
  captureFrame: { bounds: Partial<Point> & { width: number; height: number }; scale: number };
  patches?: (Partial<Point> & { data: string })[];
  window?: { id: string; title?: string };
}

interface Ask {
  id: string;
  state: string;
  caller: string;
  message?: string;
  window?: { id: string; title?: string; app?: string };
  expireTime: string;
  proposal?: { rule?: string };
}

interface DesktopState {
  info: {
    caller: string;
    scopes?: string[];
    stop?: { caller?: string; note?: string };
    takeover?: { caller: string; time: string };
    hasApprovers?: boolean;
  };
  asks: Ask[];
  pictures: { key: string; title: string; app: string }[];
}

interface Acting {
  caller: string;
  window: string;
  steps: string[];
  pointer: (Point & { pressed: boolean })[];
}

interface Entry {
  sequence: number;
  time: string;
  caller: string;
  tone: string;
  outcome: string;
  title: string;
  steps: string[];
  notes: string[];
  /** Empty if its receipts verify. */
  problem: string;
  link: "holds" | "broken" | "unseen";
}

/** `svg` is empty if the picture is no longer kept. */
interface SignedPicture {
  name: string;
  svg: string;
}

type News = { desktop: string } & (
  | { type: "fleet"; names: string[] }
  | { type: "lost"; message: string }
  | ({ type: "state" } & DesktopState)
  | ({ type: "acting" } & Acting)
  | { type: "frame"; key: string; large: boolean; frame: Frame }
  | { type: "blank"; key: string; message: string }
  | { type: "history"; entries: Entry[]; problem: string }
);

interface FeedOrder {
  desktop: string;
  large: string;
  history: number;
}

interface Answers {
  stop: unknown;
  resume: unknown;
  answer: { ask: Ask };
  "take-over": { takeoverId: string };
  input: { outcome: string; message?: string };
  "hand-back": unknown;
  proposal: { steps: string[]; pictures: SignedPicture[] };
  pictures: SignedPicture[];
}

/** One of the API's actions. */
interface Step {
  move?: { point: Point };
  click?: { point: Point };
  buttonDown?: { point: Point; button: string };
  buttonUp?: { point: Point; button: string };
  scroll?: { point: Point; dx: number; dy: number };
  keyDown?: { key: string };
  keyUp?: { key: string };
  pressKey?: { chord: string };
  typeText?: { text: string };
  paste?: { text: string };
}
