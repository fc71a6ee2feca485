// Pages that leave their content to scripts.
import { isRoute } from "../../core/url.js";
import { isShellText } from "../walls.js";

/** More text than this is a page, whatever else its scripts would add. */
const FRAME_CHARS = 400;
/** Where an app mounts, holding at most a word of waiting, in any language. */
const EMPTY_MOUNT =
  /<(?:(?:div|section)\s[^<>]{0,200}?\bid=["']?(?:root|app|main|content|__next|__nuxt|___gatsby|svelte|swagger-ui|redoc[\w-]*)["'\s>]|(?:main|app-root|redoc|rapi-doc)[\s>])(?:(?<=>)|[^<>]{0,300}>)\s*(?:[^<>]{1,40}(?:…|\.{3})\s*)?<\/(?:div|section|main|app-root|redoc|rapi-doc)>/i;

/** Whether a page with scripts may show more, or something else, once they have run. */
export function mayNeedScripts(text: string, markup: string, fragment: string | undefined): boolean {
  return isRoute(fragment) || isShellText(text) || (text.length < FRAME_CHARS && EMPTY_MOUNT.test(markup));
}
