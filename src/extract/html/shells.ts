// Pages that leave their content to scripts, and the files that such a page says it is made from.
import { isRoute } from "../../core/url.js";
import type { NamedFile } from "../formats/format.js";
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

const API_VIEWER = /SwaggerUI(?:Bundle)?\s*\(|Scalar\.createApiReference\s*\(/;

/** The text that a script gives a setting, unless it goes on to build on it. */
export function settingIn(code: string, name: string): string | undefined {
  const setting = new RegExp(`\\b${name}["']?\\s{0,4}:\\s{0,20}(["'\`])([^"'\`\\s$]{1,2000})\\1(?!\\s*\\+)`);
  return setting.exec(code)?.[2]?.replaceAll("\\/", "/");
}

/** The OpenAPI file that a viewer's settings name, or the further settings that will. */
export function apiFileIn(settings: string): Pick<NamedFile, "kind" | "address"> | undefined {
  const [further, address] = [settingIn(settings, "configUrl"), settingIn(settings, "url")];
  // springdoc leaves the sample's URL beside its own settings.
  if (further) return { kind: "settings", address: further };
  return address ? { kind: "openapi", address } : undefined;
}

export function apiFileInScript(code: string): Pick<NamedFile, "kind" | "address"> | undefined {
  const redoc = /Redoc\.init\(\s*["'`]([^"'`\s$]{1,2000})["'`]\s*[,)]/.exec(code)?.[1];
  if (redoc) return { kind: "openapi", address: redoc };
  return API_VIEWER.test(code) ? apiFileIn(code.replace(/^[ \t]*\/\/.*$/gm, "")) : undefined;
}
