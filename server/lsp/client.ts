import {
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  ErrorCodes,
  type InitializeParams,
  LSPErrorCodes,
  ResponseError,
} from "vscode-languageserver/node";
import type { InitializationOptions, Notifications, Requests } from "./protocol";

type Handler<P, R> = (params: P, token: CancellationToken) => R;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Settles like `work`, unless the request is cancelled first. */
export function unlessCancelled<T>(work: Promise<T>, token: CancellationToken): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = (): void => reject(new ResponseError(LSPErrorCodes.RequestCancelled, "cancelled"));
    if (token.isCancellationRequested) cancel();
    const listener = token.onCancellationRequested(cancel);
    void work.then(resolve, reject).finally(() => listener.dispose());
  });
}

/** The editor at the other end: what it can do, and where it is in the protocol's life cycle. */
export class Client {
  capabilities: ClientCapabilities = {};
  options: InitializationOptions = {};
  private phase: "new" | "running" | "shut down" = "new";

  constructor(readonly connection: Connection) {}

  initialize(params: InitializeParams): void {
    this.capabilities = params.capabilities;
    this.options = (params.initializationOptions as InitializationOptions | null | undefined) ?? {};
    this.phase = "running";
  }

  shutDown(): void {
    this.phase = "shut down";
  }

  get running(): boolean {
    return this.phase === "running";
  }

  /** Wraps a request's handler in the errors that LSP prescribes before `initialize` and after `shutdown`. */
  guard<P, R>(handler: Handler<P, R | Promise<R>>): Handler<P, Promise<R>> {
    return async (params: P, token: CancellationToken): Promise<R> => {
      if (this.phase === "new") throw new ResponseError(ErrorCodes.ServerNotInitialized, "initialize comes first");
      if (!this.running) throw new ResponseError(ErrorCodes.InvalidRequest, "the server is shut down");
      try {
        return await handler(params, token);
      } catch (error) {
        throw error instanceof ResponseError ? error : new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error));
      }
    };
  }

  answer<M extends keyof Requests>(
    method: M,
    handler: Handler<Requests[M]["params"], Requests[M]["result"] | Promise<Requests[M]["result"]>>,
  ): void {
    this.connection.onRequest(method, this.guard(handler));
  }

  /** Other editors would only log these as unknown. */
  notifyExtension<M extends keyof Notifications>(method: M, params: Notifications[M]): void {
    if (this.options.extension) void this.connection.sendNotification(method, params);
  }

  logFailure(what: string, error: unknown): void {
    this.connection.console.error(`${what}: ${(error instanceof Error && error.stack) || messageOf(error)}`);
  }
}
