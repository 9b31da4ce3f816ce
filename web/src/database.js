// Reads and writes the stored files in IndexedDB. The browser may drop the connection at any time.

/** @typedef {{ bytes: Uint8Array<ArrayBuffer>, written: number }} Entry */

/**
 * The database's name. It includes the page's path, because other pages of the same site share its
 * storage, and may be other copies of Shoal.
 */
export const NAME = `shoal ${new URL(".", location.href).pathname}`;
const STORE = "files";

/** @type {IDBDatabase | undefined} */
let connection;

/** @returns {Promise<Map<string, Entry>>} */
export async function readAll() {
  const store = (await connect()).transaction(STORE).objectStore(STORE);
  const [names, entries] = await Promise.all([
    resultOf(store.getAllKeys()),
    resultOf(store.getAll()),
  ]);
  return new Map(names.map((name, index) => [String(name), entries[index]]));
}

/**
 * Applies some changes in one transaction. A name without an entry is removed.
 * @param {() => [string, Entry | undefined][]} changes Asked again for a second try, which must not
 *   put older bytes over those of a later write.
 */
export async function write(changes) {
  try {
    // An open connection is used without awaiting, because a closing tab runs no later step.
    await commit(connection ?? (await connect()), changes());
  } catch (error) {
    if (isFull(error)) throw error;
    // iOS drops the connection of a page in the background, and does not always say so.
    await commit(await connect(), changes());
  }
}

/** @param {unknown} error */
export function isFull(error) {
  return error instanceof DOMException && error.name === "QuotaExceededError";
}

async function connect() {
  connection?.close();
  connection = undefined;
  const opening = indexedDB.open(NAME, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  connection = await resultOf(opening);
  return connection;
}

/**
 * @param {IDBDatabase} database
 * @param {[string, Entry | undefined][]} changes
 */
function commit(database, changes) {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(STORE, "readwrite");
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new Error("the write was aborted"));
    const store = transaction.objectStore(STORE);
    try {
      for (const [name, entry] of changes) {
        if (entry) store.put(entry, name);
        else store.delete(name);
      }
    } catch (error) {
      transaction.abort();
      throw error;
    }
    // The commit is explicit, because a closing tab would not get to the implicit one.
    transaction.commit();
  });
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
