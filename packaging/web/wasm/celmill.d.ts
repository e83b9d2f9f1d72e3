// What Emscripten's celmill.js, which the build puts beside this file, exports: see module/editor.cpp.
export interface Module {
    startIn(folder: string): void;
    /** These two give the fault in words, or nothing. */
    addFile(path: string, bytes: Uint8Array): string;
    openArt(art: string): string;
    removeFile(path: string): void;
    answer(request: string, progress: (done: number, total: number) => void): string;
    /** The bytes are good only during the call. */
    readBelow(folder: string, take: (path: string, bytes: Uint8Array<ArrayBuffer>) => void): void;
}

export default function load(settings: {
    instantiateWasm(imports: WebAssembly.Imports, take: (instance: WebAssembly.Instance) => void): void;
}): Promise<Module>;
