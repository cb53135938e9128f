// The page's own file. A page opened from a disk cannot fetch itself, so it puts the text together.

// This runs while the file is being read, before anything has changed what has been read so far.
const END = "</body></html>";
const opening = document.documentElement.outerHTML.slice(0, -END.length);

/** The bytes of the HTML file as it was built. */
export function source() {
  const parts = document.getElementById("parts").outerHTML;
  return new TextEncoder().encode(`<!DOCTYPE html>${opening}${parts}${END}`);
}
