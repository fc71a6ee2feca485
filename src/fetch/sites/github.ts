import type { Site } from "./site.js";

export const github: Site<{ url: URL; file: string }> = {
  label: "GitHub's raw file",
  hasData: true,

  match(url) {
    const [, repository, path] = /^(\/[^/]+\/[^/]+)\/blob(\/[^/]+\/.+)$/.exec(url.pathname) ?? [];
    return /^(www\.)?github\.com$/.test(url.hostname) && path ? { url, file: repository + path } : undefined;
  },

  async read({ url, file }, api) {
    const raw = await api.get(new URL(`${url.protocol}//raw.githubusercontent.com${file}`));
    return { ...raw, isBare: true, finalUrl: url.href };
  },
};
