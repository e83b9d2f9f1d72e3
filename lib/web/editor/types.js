// The requests that the library answers: see lib/celmill/editor/session.cpp. A "draft" is the text of a project file.
/** @import { Finding, Frames, Rect, Size, Sprite } from "../shared/types.js" */

/** @typedef {[x: number, y: number]} Pair */
/** @typedef {Finding & {sprite: string}} SpriteFinding */
/** @typedef {Record<string, unknown>} Values settings by key; null takes one back */
/** @typedef {Record<string, string | null>} StatedValues as they would be typed */
/** @typedef {{cell: Pair, margin: Pair, spacing: Pair}} Grid */

/**
 * @typedef {object} About
 * @property {string} path of the project file
 * @property {string} id tells this project from any other
 * @property {Record<string, {help: string, value: string, is_flag: boolean, choices: string[]}>} settings
 * @property {{name: string, summary: string}[]} formats
 * @property {Library[]} libraries
 */

/** @typedef {{name: string, format: string, layout: string}} Library the layout is empty for an engine */

/** @typedef {{version: string, text: string}} Saved the version is empty while there is no file */
/** @typedef {{name: string, file: string, key: string, doubtful: boolean, findings: SpriteFinding[]}} Item */
/** @typedef {{key: string, picture: string, facts: string, flash: number | null, findings: SpriteFinding[]}} Review */

/**
 * @typedef {object} List
 * @property {number} art counts the changes to the art
 * @property {Item[]} items
 * @property {SpriteFinding[]} findings about no item
 * @property {StatedValues} values of the top of the file
 * @property {string[]} to
 * @property {string} out
 * @property {number | null} budget
 */

/**
 * Rectangles count from the picture's corner.
 * @typedef {object} Cut
 * @property {"grid" | "whole" | "islands" | "rects" | "series" | "file" | "atlas" | "joined" | "map"} way
 * @property {Grid} grid
 * @property {Rect} area the region, or the whole picture
 * @property {Rect | null} region
 * @property {Rect[]} cells
 * @property {string[]} names of the cells, if each is a sprite
 * @property {Finding | null} fault
 */

/** @typedef {{label: string, values: Values, cells: Rect[], similar: string[]}} Choice */
/** @typedef {{frame: number, hold: number, events: string[]}} Entry */

/**
 * @typedef {object} EditableAnimation
 * @property {string} name
 * @property {Entry[]} entries
 * @property {number[]} order the entries, as one cycle shows them
 * @property {string} fps
 * @property {string} mode
 * @property {string} flip
 * @property {boolean} implied it is there only until the sprite has another
 */

/**
 * The sprite in the terms of its settings: each frame has its cell's number, and none is cropped or turned.
 * @typedef {Omit<Sprite, "animations"> & {animations: EditableAnimation[], broken: string[], kind: string}} Plain
 */

/** @typedef {Sprite & {device: Frames, layout: string, flash: number | null, ink: string, threshold: number}} Built */

/**
 * @typedef {object} View
 * @property {string} name
 * @property {string} file
 * @property {string} sheet_name whose section says how it is cut
 * @property {boolean} doubtful
 * @property {{from: string, guess: string, stated_at: string, files: number, run: string, parts: string[]} | null} origin
 * @property {StatedValues} values
 * @property {Cut} cut
 * @property {Choice[]} choices the present one first
 * @property {(Size & {picture: string}) | null} sheet
 * @property {Frames | null} glimpse the first frames, shrunk, if it has no sheet and is too large to play
 * @property {Plain | null} plain
 * @property {Built | null} built
 * @property {SpriteFinding[]} findings
 * @property {Record<string, unknown>} resources
 */

/**
 * @typedef {object} BuildResult
 * @property {boolean} succeeded
 * @property {number} sprites
 * @property {number} files
 * @property {number} written
 * @property {number} removed
 * @property {SpriteFinding[]} findings
 */

/** @typedef {{used: string[], passed_over: string[], listed: string[], art: string[]}} FileUses paths */
/** @typedef {{draft: string}} Drafted */
/** @typedef {Drafted & {base: string}} Based the base is the saved text, whose comments and layout a change keeps */
/** @typedef {{sprite: string, name: string, old_name: string}} Named */

/**
 * What each request takes, and what it gives.
 * @typedef {object} Requests
 * @property {[{}, About]} describe
 * @property {[{}, Saved]} read
 * @property {[{}, {version: string, art: number}]} poll
 * @property {[Drafted, List]} list
 * @property {[Drafted, FileUses]} files
 * @property {[Drafted & {sprites: string[]}, {reviews: Review[]}]} review
 * @property {[Drafted & {sprite: string, known: string[]}, View]} sprite
 * @property {[Drafted & {sprite: string, values: Values}, Cut]} try
 * @property {[Based & {sprites: string[], values: Values, since: string}, Drafted & {since: string, notes: string[]}]} set
 * @property {[Based & Named & {value: EditableAnimation | null}, Drafted]} animate
 * @property {[Based & Named & {value: Rect | null}, Drafted]} box
 * @property {[Based, Saved & Drafted & {conflicts: string[]}]} merge
 * @property {[Drafted & {version: string}, Saved]} save
 * @property {[Drafted, BuildResult]} build
 * @property {[Drafted & {sprite: string, format: "header" | "pixels", library: string}, {text: string}]} code
 */

export {};
