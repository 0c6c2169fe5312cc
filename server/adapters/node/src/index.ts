export { Client } from "./client.js";
export type * from "./messages.js";
export { Mirror } from "./mirror.js";
export type { Connection, ConnectionEvents, Transport } from "./transport.js";
export type { Bot, ClientOptions, Events, Ledger, Outcome, Pose, View } from "./types.js";
export type * from "./values.js";
export { webSocket } from "./websocket.js";
