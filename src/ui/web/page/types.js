// What the server sends. Only the type checker reads this file.
// A number that may pass 2^53, such as a heap's size, comes as a string.

/**
 * @typedef {object} Target A move, placed on the sticks of its heap.
 * @property {string} move In notation.
 * @property {string} listed The same move as analysis lists it, with the smaller part first.
 * @property {number} from How many sticks lie to the left of those taken.
 * @property {number} take
 * @property {number} centre Where along the row the player points for it, in sticks.
 * @property {boolean} splits
 * @property {string} words
 */

/**
 * @typedef {object} Heap
 * @property {number} number
 * @property {string} size
 * @property {boolean} playable
 * @property {Target[] | null} targets Null if the heap is too large to draw as sticks.
 * @property {{take: string, stay: string | null} | null} example A legal move of a large heap.
 */

/**
 * @typedef {object} LastMove
 * @property {number} player
 * @property {number} heap
 * @property {string} take
 * @property {number} ghosts How many of the taken sticks to outline.
 * @property {number | null} newHeap
 */

/**
 * @typedef {object} Ply
 * @property {number} number
 * @property {number} player
 * @property {string} move
 * @property {string} words
 * @property {string | null} note
 * @property {string | null} blunder
 */

/**
 * @typedef {object} Figures An engine's latest `info`.
 * @property {[string, string][]} figures Each with its label.
 * @property {string} line
 */

/**
 * @typedef {object} Setup
 * @property {string} heaps
 * @property {string} game
 * @property {string} play
 * @property {string} first
 * @property {string} depth
 * @property {string} skill
 * @property {string} eval
 */

/**
 * @typedef {object} View
 * @property {number} version Rises whenever the position on show changes.
 * @property {number} serial Rises with each new game or replay.
 * @property {"human" | "computer" | "over" | "replay"} phase
 * @property {boolean} busy Whether the server has work in hand, which `wait` moves on.
 * @property {string | null} trouble
 * @property {string} title
 * @property {string} rule
 * @property {string} status
 * @property {string} detail
 * @property {string[]} players
 * @property {number} warm The player whose colour is the warm one.
 * @property {number} active The player to move, or the winner.
 * @property {Heap[]} heaps
 * @property {number} moreHeaps
 * @property {number} slots The most sticks that a row has to hold.
 * @property {string | null} example A legal move.
 * @property {LastMove | null} last
 * @property {number} ply
 * @property {Ply[]} moves
 * @property {string} movesNote
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {Figures | null} engine
 * @property {number | null} replayed Which game of the record is on show.
 */

/**
 * @typedef {object} Columns
 * @property {string} label
 * @property {{heap: number, value: string, bits: string}[]} rows
 * @property {number} moreHeaps
 * @property {{value: string, bits: string}} sum
 */

/**
 * @typedef {object} Advice
 * @property {number} version
 * @property {"win" | "loss" | "unknown"} outcome
 * @property {string} verdict
 * @property {string} reason
 * @property {Columns | null} columns
 * @property {string[]} winning
 * @property {boolean} complete Whether every move that is not in `winning` is proved to lose.
 */

/**
 * @typedef {object} TreeNode
 * @property {"max" | "min" | "or" | "and"} kind
 * @property {string} heaps
 * @property {number | null} value For Max.
 * @property {boolean} pruned
 * @property {boolean} best
 * @property {boolean} end
 * @property {[string, number][]} children Each move, and the index of the node that it leads to.
 */

/** @typedef {{summary: string, depth?: number, nodes: TreeNode[]}} Tree */

/** @typedef {{field: string, message: string}} Refusal */

/**
 * @template T
 * @typedef {(T & {refusal?: undefined}) | {refusal: Refusal}} Answer
 */

export {};
