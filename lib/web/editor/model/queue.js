/** Does one job at a time, so that each sees what those before it did, however fast keys are pressed. */
export class Queue {
  /** @type {{work: () => unknown, kind: unknown}[]} */
  #waiting = [];
  #afterEach;

  /** Whether a job has failed since a key or a pointer was last pressed. */
  #isRefused = false;

  isBusy = false;

  /** When it last finished a job. */
  lastWorked = 0;

  /** @param {(fault: unknown) => void} afterEach gets what the job threw, or null */
  constructor(afterEach) {
    this.#afterEach = afterEach;
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (this.#isRefused = false), true);
  }

  /**
   * @param {() => unknown} work
   * @param {unknown} kind it replaces the last job if that is of the same kind and has not started
   */
  add(work, kind = null) {
    if (kind !== null && this.#waiting.at(-1)?.kind === kind) this.#waiting.pop();
    this.#waiting.push({ work, kind });
    if (!this.isBusy) this.#work();
  }

  /**
   * For what leaves the page. Pressing its button first ends the typing in a field, and it must not go ahead without that.
   * @param {() => unknown} work
   * @param {unknown} kind
   */
  addUnlessRefused(work, kind = null) {
    this.add(() => this.#isRefused || work(), kind);
  }

  /**
   * Whether a job of that kind is waiting.
   * @param {unknown} kind
   */
  has(kind) {
    return this.#waiting.some((job) => job.kind === kind);
  }

  async #work() {
    this.isBusy = true;
    document.body.ariaBusy = "true";
    while (this.isBusy) {
      let fault = null;
      try {
        await this.#waiting.shift()?.work();
      } catch (thrown) {
        fault = thrown;
        this.#isRefused = true;
      }
      this.lastWorked = performance.now();
      if (!this.#waiting.length) {
        this.isBusy = false;
        document.body.ariaBusy = "false";
        return this.#afterEach(fault);
      }
      this.#afterEach(fault);
    }
  }
}
