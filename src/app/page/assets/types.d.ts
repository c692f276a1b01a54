// The replies of the Rust side. A field that has no comment here has one where the Rust side keeps
// it. Only the type checker reads this file. A number that may pass 2^53, such as a heap's size,
// comes as a string.

export type Refusal = { field: string; message: string };
export type Answer<T> = (T & { refusal?: undefined }) | { refusal: Refusal };

// view.rs
export interface View {
  viewId: number;
  positionId: number;
  gameId: number;
  phase: "human" | "computer" | "over" | "replay" | "faulty";
  /** Whether the computer's move or a replay's verdicts are still to come. */
  busy: boolean;
  trouble: string | null;
  title: string;
  rule: string;
  status: string;
  detail: string;
  players: string[];
  /** The player whose colour is the warm one. */
  warm: number;
  /** The player to move, or the winner. */
  active: number;
  heaps: Heap[];
  hiddenHeaps: string;
  slots: number;
  last: LastTurn | null;
  /** A legal turn, unless the game is over. */
  example: string | null;
  ply: number;
  moves: ListedTurn[];
  movesNote: string;
  canUndo: boolean;
  canRedo: boolean;
  search: SearchSummary | null;
  analysing: boolean;
  replayed: number | null;
  /** The plies after the nearest blunders, and a winning turn if the next move is one. */
  blunders: { previous: number | null; next: number | null; winning: string | null } | null;
  /** The person's game, as it follows the # of an address. */
  address: string;
  /** Whether the person is to open a game from its usual heaps. */
  usualStart: boolean;
  /** Whether an unfinished game waits behind the replay. */
  gameWaiting: boolean;
}
export interface ListedTurn {
  number: number;
  player: number;
  move: string;
  words: string;
  note: string | null;
  blunder: string | null;
}
export interface Heap {
  number: number;
  size: string;
  /** In a sum, the part that it belongs to. */
  part: { index: number; title: string } | null;
  playable: boolean;
  /** Whether its game splits heaps. */
  splits: boolean;
  /** Whether a turn is put together from moves in several heaps, and then confirmed. */
  composed: boolean;
  targets: Target[] | null;
  others: { move: string; words: string }[];
  change: { label: string; ghosts: number } | null;
}
export type Span = { heap: number; from: number; take: number; splits: boolean };
export type Target = Span & {
  move: string;
  listed: string;
  centre: number;
  words: string;
  also: Span[];
};
/** `heap` is the first heap that it names, and `newHeap` the first that it split off. */
export type LastTurn = { player: number; heap: number; newHeap: number | null };

// jobs.rs
export type SearchSummary = { figures: [string, string][]; line: string; proof: Hint | null };
export interface Hint {
  positionId: number;
  outcome: "win" | "loss" | "unknown";
  verdict: string;
  /** The winning turn that the reason explains. */
  turn: string | null;
  reason: string[];
  replies: string[];
  theory: string | null;
  tables: BinaryTable[];
  winning: string[];
  /** Whether every turn that is not in `winning` is proved to lose. */
  complete: boolean;
}
export type Row = { name: string; digits: string[]; value: string };
export type BinaryTable = {
  title: string;
  places: Row | null;
  rows: Row[];
  more: number;
  total: Row;
  marked: boolean[];
};

// trees.rs
export type Tree = {
  summary: string;
  depth: number | null;
  address: string;
  nodes: TreeNode[];
  steps: Step[];
};
export interface TreeNode {
  kind: "max" | "min" | "or" | "and";
  heaps: string;
  value: string | null;
  pruned: boolean;
  best: boolean;
  end: boolean;
  children: [string, number][];
  /** These two are the page's own, for a step of alpha-beta. */
  window?: string;
  current?: boolean;
}
export type Step = {
  node: number;
  window: string;
  value: string | null;
  skipped: number[];
  sentence: string;
};

// input.rs
export type ListedGame = { name: string; title: string; rule: string; start: string };
