// Every module of ours that the core imports lazily. Pi's loader hands a module that is still loading to a second
// importer half-made, so parallel calls would fail at random. Under Pi these are loaded in turn, before the first call.
import "../extract/html/parse.js";
import "../extract/html/select.js";
import "../extract/read.js";
import "../extract/shell-data.js";
import "../extract/structured/structured.js";
import "../fetch/open.js";
import "../fetch/raw.js";
import "../fetch/structured.js";
import "../net/undici.js";
import "../passages/best.js";
import "../passages/quote.js";
import "../providers/agy-process.js";
import "../research/data.js";
import "../research/excerpt.js";
import "../research/read-results.js";
import "../research/recall.js";
import "../research/record.js";
import "../research/report.js";
import "../research/status.js";
import "../search/search.js";
import "../work/pool.js";
