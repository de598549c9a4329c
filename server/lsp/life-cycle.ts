import {
  type Connection,
  ErrorCodes,
  Message,
  type MessageStrategy,
  type RequestMessage,
  ResponseError,
} from "vscode-languageserver/node";

/** A refused request is passed on under this name, because only a handler can make the connection answer. */
const REFUSED = "$/fencelint/refused";

type Next = Parameters<MessageStrategy["handleMessage"]>[1];

/** Holds every message to the protocol's life cycle, including those that the library would answer by itself. */
export class LifeCycle implements MessageStrategy {
  private phase: "new" | "running" | "shut down" = "new";
  private initialized = false;

  get running(): boolean {
    return this.phase === "running";
  }

  attach(connection: Connection): void {
    connection.onRequest(REFUSED, () => {
      if (this.phase === "new") return new ResponseError(ErrorCodes.ServerNotInitialized, "initialize comes first");
      return new ResponseError(ErrorCodes.InvalidRequest, `the server is already ${this.phase}`);
    });
  }

  start(): void {
    this.phase = "running";
  }

  shutDown(): void {
    this.phase = "shut down";
  }

  handleMessage(message: Message, next: Next): ReturnType<Next> {
    if (Message.isRequest(message) && this.phase !== (message.method === "initialize" ? "new" : "running")) {
      const refused: RequestMessage = { ...message, method: REFUSED };
      return next(refused);
    }
    if (Message.isNotification(message) && !this.admits(message.method)) return undefined;
    return next(message);
  }

  private admits(notification: string): boolean {
    if (!this.running) return notification === "exit" || notification === "$/cancelRequest";
    if (notification !== "initialized") return true;
    const first = !this.initialized;
    this.initialized = true;
    return first;
  }
}
