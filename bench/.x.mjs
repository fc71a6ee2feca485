import { Readability } from "@mozilla/readability";import { parseHTML } from "linkedom";import TurndownService from "turndown";import { extractPage } from "../dist/index.js";import { labelledPages } from "./support.mjs";import {PerformanceObserver} from "node:perf_hooks";import {Tokenizer} from "htmlparser2";
const td=new TurndownService();const P=labelledPages("wcxb").filter((_,i)=>i%4==0).map(p=>({b:p.read(),url:p.url??undefined})).filter(p=>p.b.includes("<script"));
const gcs=[];new PerformanceObserver(l=>gcs.push(...l.getEntries())).observe({entryTypes:["gc"]});
const F={ours:p=>extractPage(p.b,{url:p.url}),read:async p=>td.turndown(new Readability(parseHTML(p.b.toString()).document).parse()?.content??"")};
for(let r=0;r<2;r++){const W={},C={},win=[];
for(const p of P)for(const k in F){const c=process.cpuUsage(),t=performance.now();await F[k](p).catch(()=>0);const e=performance.now(),u=process.cpuUsage(c);W[k]=(W[k]??0)+(e-t)/P.length;C[k]=(C[k]??0)+(u.user+u.system)/1000/P.length;if(k=="ours")win.push([t,e])}
await new Promise(r=>setTimeout(r,50));const g={};for(const x of gcs)if(win.some(([a,b])=>x.startTime>=a&&x.startTime<b))g[x.detail.kind]=(g[x.detail.kind]??0)+x.duration/P.length;console.log("wall",W,"cpu",C,"gc",g)}
for(const k in F){const c=process.cpuUsage();for(const p of P)await F[k](p).catch(()=>0);const u=process.cpuUsage(c);console.log("block",k,(u.user+u.system)/1000/P.length)}
