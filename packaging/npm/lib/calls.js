// Calls from the module's thread, which cannot yield, to the main thread, which must not block.
import { receiveMessageOnPort } from "node:worker_threads";

/** @import { MessagePort } from "node:worker_threads" */
/** @import { Services } from "./services.js" */

/**
 * @typedef {{ answered: Int32Array, interrupted: Int32Array, changed: Int32Array }} Flags
 * @typedef {<Name extends keyof Services>(name: Name, ...args: Parameters<Services[Name]>)
 *   => Awaited<ReturnType<Services[Name]>>} Call
 */

/** @returns {Flags} */
export function makeFlags() {
  const flag = () => new Int32Array(new SharedArrayBuffer(4));
  return { answered: flag(), interrupted: flag(), changed: flag() };
}

/** @param {Int32Array} flag */
export function raise(flag) {
  Atomics.store(flag, 0, 1);
  Atomics.notify(flag, 0);
}

/**
 * @param {MessagePort} port
 * @param {Flags} flags
 * @param {Services} services
 */
export function answerCalls(port, flags, services) {
  port.on("message", async (/** @type {[keyof Services, unknown[]]} */ [name, args]) => {
    try {
      port.postMessage({ result: await Reflect.apply(services[name], services, args) });
    } catch (error) {
      port.postMessage({ error });
    }
    raise(flags.answered);
  });
}

/**
 * @param {MessagePort} port
 * @param {Flags} flags
 * @returns {Call}
 */
export function caller(port, flags) {
  return (name, ...args) => {
    port.postMessage([name, args]);
    while (Atomics.exchange(flags.answered, 0, 0) === 0) Atomics.wait(flags.answered, 0, 0);
    const { result, error } = receiveMessageOnPort(port)?.message ?? {};
    if (error) throw error;
    return result;
  };
}
