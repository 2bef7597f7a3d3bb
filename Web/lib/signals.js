// Values that tell their readers when they change. Views are built once, and only the parts that read a value update.

/** @typedef {{cleanups: (() => void)[], rerun?: () => void}} Scope */

/** @type {Scope | undefined} */
let current;

/** @template T */
export class Signal {
  #value;
  /** @type {Set<() => void>} */
  #readers = new Set();

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  /** Reading inside an effect makes that effect run again after each change. */
  get value() {
    const rerun = current?.rerun;
    if (rerun && !this.#readers.has(rerun)) {
      this.#readers.add(rerun);
      onCleanup(() => this.#readers.delete(rerun));
    }
    return this.#value;
  }

  set value(value) {
    if (Object.is(value, this.#value)) return;
    this.#value = value;
    for (const rerun of [...this.#readers]) if (this.#readers.has(rerun)) rerun();
  }
}

/**
 * @template T
 * @param {Scope | undefined} scope
 * @param {() => T} work
 */
function within(scope, work) {
  const outer = current;
  current = scope;
  try {
    return work();
  } finally {
    current = outer;
  }
}

/** @param {Scope} scope */
function clean(scope) {
  for (const cleanup of scope.cleanups.splice(0)) within(undefined, cleanup);
}

/**
 * Runs `cleanup` when the enclosing effect runs again or its view goes away.
 * @param {() => unknown} cleanup
 */
export function onCleanup(cleanup) {
  current?.cleanups.push(cleanup);
}

/**
 * Runs `work` now, and again whenever a signal that it read changes.
 * @param {() => unknown} work
 */
export function effect(work) {
  /** @type {Scope} */
  const scope = { cleanups: [] };
  scope.rerun = () => {
    clean(scope);
    within(scope, work);
  };
  onCleanup(() => clean(scope));
  scope.rerun();
}

/**
 * Builds something whose effects last until `dispose` is called, whatever becomes of the caller.
 * @template T
 * @param {() => T} build
 */
export function detached(build) {
  /** @type {Scope} */
  const scope = { cleanups: [] };
  return { value: within(scope, build), dispose: () => clean(scope) };
}

/**
 * Reads signals without following them.
 * @template T
 * @param {() => T} read
 */
export function untracked(read) {
  return within(current && { cleanups: current.cleanups }, read);
}

/**
 * A computed value that wakes its readers only when its contents differ.
 * @template T
 * @param {() => T} compute Gives plain data.
 * @returns {() => T}
 */
export function derived(compute) {
  const signal = new Signal(/** @type {T} */ (undefined));
  /** @type {string | undefined} */
  let last;
  effect(() => {
    const value = compute();
    const text = JSON.stringify(value);
    if (text === last) return;
    last = text;
    signal.value = value;
  });
  return () => signal.value;
}
