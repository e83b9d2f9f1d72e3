// What Emscripten's celmill.js, which the build puts beside this file, exports.
export type Module = Record<string, (argument: unknown) => unknown>;

export default function load(settings: {
    host: object;
    instantiateWasm: (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => void;
    preRun: (module: { ENV: Record<string, string | undefined> }) => void;
    printErr: (text: string) => void;
}): Promise<Module>;
