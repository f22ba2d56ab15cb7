import "./rail.js";

export * from "../client/index.js";
export type { CiteDetail, RailEventMap } from "./events.js";
export { SidechatRail } from "./rail.js";
