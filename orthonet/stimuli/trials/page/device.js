// What kind of device the page runs on.

// Android's own line between a phone and a tablet, for the shorter side in CSS pixels.
const NARROWEST_TABLET = 600;

export const isTouchDevice = matchMedia("(pointer: coarse)").matches;

export function deviceName() {
  if (!isTouchDevice) return "computer";
  return Math.min(screen.width, screen.height) < NARROWEST_TABLET ? "phone" : "tablet";
}
