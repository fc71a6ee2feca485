import { expect, it } from "vitest";
import { createWeb } from "../support/web.js";

const TREES = ["Pear", "Plum", "Quince", "Medlar", "Damson", "Apple"];
const MENU = `<nav><ul>${Array.from({ length: 40 }, (_, n) => `<li><a href="/${n}">Part ${n}</a> <b>of the shop</b>`).join("")}</ul></nav>`;

async function itemsOf(html, fields) {
  const content = `<!doctype html><base href="https://shop.test/"><body>${MENU}${html}`;
  const { details } = await (await createWeb()).kit().call("extract_structured", { content, each: "auto", fields });
  return details.data.items;
}

const card = (name, index) =>
  `<div class="card post-${index} ${index % 2 ? "odd" : "even"}"><a href="/${name}"><img src="/${name}.jpg"></a><h4>Grown here</h4><h3><a href="/${name}">${name} tree</a></h3>` +
  `<span aria-label="4.${index} out of 5 stars"></span><p>${index === 1 ? "<del>£30.00</del> " : ""}<span>£</span><span>1${index}</span><sup>50</sup></p><button>Add</button></div>`;

it("finds a grid's cards across its rows, with each one's fields", async () => {
  const cards = TREES.map(card);
  const items = await itemsOf(
    `<div class="row">${cards.slice(0, 3).join("")}</div><div class="row">${cards.slice(3).join("")}</div>`,
  );
  expect(items.map(({ title }) => title)).toEqual(TREES.map((name) => `${name} tree`));
  expect(items[0].formerPrice).toBeNull();
  expect(items[1]).toEqual({
    title: "Plum tree",
    link: "https://shop.test/Plum",
    price: "£11.50",
    formerPrice: "£30.00",
    rating: "4.1",
    image: "https://shop.test/Plum.jpg",
    text: "Grown here\nPlum tree\n£30.00 £11.50",
  });
});

it("takes the lower of two prices side by side, but the start of a range", async () => {
  const prices = ["<i>£30</i> <i>£19.50</i>", "<i>£8.50</i><i>£12.00</i>", "£5 - £9"];
  const items = await itemsOf(
    prices.map((price, n) => `<li><a href="/${n}">${TREES[n]} tree</a><p>${price}</p></li>`).join(""),
  );
  expect(items.map(({ price, formerPrice }) => [price, formerPrice])).toEqual([
    ["£19.50", "£30"],
    ["£8.50", "£12.00"],
    ["£5", null],
  ]);
});

it("names an item by the link that leads where its picture does", async () => {
  const row = (n) =>
    `<li><a href="/b/${n}"><img src="/${n}.jpg"></a><p><a href="/b/${n}">198${n}</a></p><p>by <a href="/a/${n}">${TREES[n]} Writer</a></p></li>`;
  expect((await itemsOf([0, 1, 2].map(row).join("")))[1]).toMatchObject({
    title: "1981",
    link: "https://shop.test/b/1",
  });
});

it("takes a table's rows without its header, and reads their dates", async () => {
  const rows = TREES.map(
    (name, index) => `<tr><td><a href="/${name}">${name} grafting day</a><td>${index + 1} May 2026`,
  );
  const items = await itemsOf(`<table><tr><th>Course<th>Day${rows.join("")}</table>`);
  expect(items).toHaveLength(TREES.length);
  expect(items[2]).toMatchObject({ title: "Quince grafting day", date: "2026-05-03" });
});

it("applies the caller's fields to the items that it finds", async () => {
  const items = await itemsOf(TREES.map(card).join(""), [{ name: "name", selector: "h3" }]);
  expect(items).toEqual(TREES.map((name) => ({ name: `${name} tree` })));
});

it("gives nothing where only the menu repeats", async () => {
  expect(await itemsOf("<h1>Closed for the winter</h1>")).toEqual([]);
});

it("yields to an element that is named auto", async () => {
  expect(await itemsOf(`<auto>Van</auto>${TREES.map(card).join("")}`)).toEqual([{ text: "Van" }]);
});
