/** A list gives a setting that may be repeated. */
export type SettingValue = string | number | boolean | readonly (string | number)[];

export interface Place {
    /** The folder that relative paths count from. Default: the process's own. */
    cwd?: string;
    /** Ends the work. The promise is then rejected. */
    signal?: AbortSignal;
}

export interface Options extends Place {
    /** Folders or files. If there are none, the project file names them. */
    art?: string | readonly string[];
    /** The project file. If there is none, a celmill.json in `cwd` counts, as it does for the command. */
    project?: string;
    /** Flags without their dashes: `{ to: ["atlas", "header"], fps: 8, trim: true }`. */
    settings?: Readonly<Record<string, SettingValue | undefined>>;
}

export interface Message {
    severity: "note" | "warning" | "error";
    rule: string;
    /** Empty if it is about no file. */
    file: string;
    text: string;
    hint: string;
}

export interface Outcome {
    succeeded: boolean;
    messages: Message[];
}

export interface Animation {
    name: string;
    frames: number[];
    /** The steps that each of `frames` lasts. */
    holds: number[];
    /** Steps a second, as a fraction. */
    rate: { num: number; den: number };
    mode: "loop" | "once" | "pingpong";
}

/** In pixels from a frame's top left corner. */
export interface Geometry {
    pivot: { x: number; y: number } | null;
    boxes: { name: string; x: number; y: number; w: number; h: number }[];
}

export interface AnimationEvent {
    /** An index into the animation's `frames`. The event passes when that entry starts to show. */
    entry: number;
    name: string;
}

export interface Sprite {
    name: string;
    w: number;
    h: number;
    /** Each is `w * h` pixels of straight RGBA, row by row. */
    frames: Uint8ClampedArray<ArrayBuffer>[];
    animations: Animation[];
    /** As stated, or else a guess. */
    kind: "animation" | "tiles" | "font" | "set";
    /** For each of `frames`. */
    geometry: Geometry[];
    /** For each of `animations`. */
    events: AnimationEvent[][];
}

export interface LoadedArt extends Outcome {
    /** Those that could be read, by name. */
    sprites: Sprite[];
}

export interface Finished {
    /** 0 for success, 1 for a fault of the art, 2 for one of the arguments or the project file. */
    status: number;
    stdout: string;
    stderr: string;
}

/** Does what `celmill build` does. Bad art and bad settings are `messages`, and reject nothing. */
export function buildArt(options?: Options): Promise<Outcome>;

/** Reads the art as a build would, and writes nothing. */
export function loadArt(options?: Options): Promise<LoadedArt>;

/** Runs any command, and keeps what it prints: `run(["check", "art", "--json"])`. */
export function run(args: readonly string[], place?: Place): Promise<Finished>;
