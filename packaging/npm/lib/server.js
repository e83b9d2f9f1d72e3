// The HTTP of `celmill edit`. module/launch.cpp takes the requests from it, one at a time.
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

/** @import { IncomingMessage } from "node:http" */
/** @import { AddressInfo } from "node:net" */

/**
 * @typedef {{ method: string, path: string, host: string, origin?: string, body: Uint8Array | null }} Request
 * @typedef {{ status: number, type?: string, body?: Uint8Array }} Reply
 */

const headers = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " +
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "Cache-Control": "no-store",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  // The body of a refused request stays unread.
  Connection: "close",
};

/** How long the module goes without a look at the signals. */
const patienceMs = 50;

export class Server {
  #mostBodyBytes;
  /** @type {{ request: Request, resolve: (reply: Reply | null) => void }[]} */
  #waiting = [];
  #wake = () => {};
  #server = createServer({ noDelay: true }, (request, response) => {
    this.#answer(request).then(
      ({ status, type = "", body = new Uint8Array() }) => {
        const content = { "Content-Length": body.length, ...(type && { "Content-Type": type }) };
        response.writeHead(status, { ...headers, ...content }).end(body);
      },
      () => response.destroy(),
    );
  });

  /** @param {number} mostBodyBytes */
  constructor(mostBodyBytes) {
    this.#mostBodyBytes = mostBodyBytes;
  }

  /**
   * @param {number} port
   * @returns {Promise<number>} the port, or -1 if it cannot be had
   */
  listen(port) {
    return new Promise((resolve) => {
      this.#server.on("error", () => resolve(-1));
      this.#server.listen({ port, host: "127.0.0.1", exclusive: true }, () =>
        resolve(/** @type {AddressInfo} */ (this.#server.address()).port),
      );
    });
  }

  /** The request that `reply` will answer, if one comes soon. */
  async next() {
    if (this.#waiting.length === 0) {
      await new Promise((resolve) => {
        this.#wake = () => resolve(null);
        setTimeout(this.#wake, patienceMs).unref();
      });
    }
    return this.#waiting.at(0)?.request;
  }

  /** @param {Reply | null} reply */
  reply(reply) {
    this.#waiting.shift()?.resolve(reply);
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  /**
   * @param {Request} request
   * @returns {Promise<Reply | null>}
   */
  #ask(request) {
    return new Promise((resolve) => {
      this.#waiting.push({ request, resolve });
      this.#wake();
    });
  }

  /**
   * @param {IncomingMessage} message
   * @returns {Promise<Reply>}
   */
  async #answer(message) {
    const { method = "", url = "", headers: given } = message;
    if (given.range || given["content-encoding"] || given["content-type"]?.startsWith("multipart/"))
      return { status: 400 };
    if (given["transfer-encoding"] || (method === "POST" && !given["content-length"])) return { status: 411 };
    if (Number(given["content-length"]) > this.#mostBodyBytes) return { status: 413 };
    const hosts = message.headersDistinct.host ?? [];
    const head = { method, path: url.split("?")[0], host: hosts.length === 1 ? hosts[0] : "", origin: given.origin };
    const refusal = await this.#ask({ ...head, body: null });
    return refusal ?? (await this.#ask({ ...head, body: await buffer(message) })) ?? { status: 500 };
  }
}
