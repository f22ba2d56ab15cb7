export * from "./client.js";
export { SidechatError } from "./errors.js";
export type * from "./protocol.js";
export * from "./thread-events.js";
