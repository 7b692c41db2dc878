// Promises of time.

export const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
/** For a last screen, which stays. */
export const forever = () => new Promise(() => {});

/** Whether a promise is fulfilled, as opposed to rejected. */
export async function succeeds(promise) {
  try {
    await promise;
    return true;
  } catch {
    return false;
  }
}
