import { expect, test } from "vitest";
import { readSettings } from "../../src/core/settings.js";
import { Admission } from "../../src/hosts/http/admission.js";

function fill(admission, url) {
  const leaves = [];
  try {
    for (;;) leaves.push(admission.enter("web_fetch", { url: url(leaves.length) }));
  } catch (error) {
    return { leaves, error };
  }
}

const create = () => new Admission(readSettings({ AGENT_WEB_MAX_CONCURRENCY: "8", AGENT_WEB_MAX_QUEUE: "32" }));

test("one site cannot take the queue's last places, however its address is spelt", () => {
  const admission = create();
  const spellings = ["https://slow.test/", "SLOW.test:443/", "<http://slow.test/"];
  const slow = fill(admission, (n) => spellings[n % 3] + n);
  expect([slow.leaves.length, slow.error.message]).toEqual([32, expect.stringContaining("This site's share")]);
  const others = fill(admission, (n) => `https://site${n}.test/`);
  expect([others.leaves.length, others.error.code]).toEqual([8, "rate_limited"]);
});

test("a place that is given back can be taken again", () => {
  const admission = create();
  for (const leave of fill(admission, () => "slow.test").leaves) leave();
  expect(fill(admission, () => "slow.test").leaves).toHaveLength(32);
});
