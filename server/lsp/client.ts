import {
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  type InitializeParams,
  LSPErrorCodes,
  ResponseError,
  type WorkDoneProgressServerReporter,
} from "vscode-languageserver/node";
import type { LifeCycle } from "./life-cycle";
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

  constructor(
    readonly connection: Connection,
    private readonly lifeCycle: LifeCycle,
  ) {}

  initialize(params: InitializeParams): void {
    this.capabilities = params.capabilities;
    this.options = (params.initializationOptions as InitializationOptions | null | undefined) ?? {};
  }

  get running(): boolean {
    return this.lifeCycle.running;
  }

  /** Turns what a request's handler throws into RequestFailed. */
  guard<P, R>(handler: Handler<P, R | Promise<R>>): Handler<P, Promise<R>> {
    return async (params: P, token: CancellationToken): Promise<R> => {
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

  /** Undefined if the client refuses the token, which must then stay unused. */
  async beginProgress(
    title: string,
    message?: string,
    cancellable?: boolean,
  ): Promise<WorkDoneProgressServerReporter | undefined> {
    const progress = await this.connection.window.createWorkDoneProgress().catch(() => undefined);
    progress?.begin(title, undefined, message, cancellable);
    return progress;
  }

  /** Other editors would only log these as unknown. */
  notifyExtension<M extends keyof Notifications>(method: M, params: Notifications[M]): void {
    if (this.options.extension) void this.connection.sendNotification(method, params);
  }

  logFailure(what: string, error: unknown): void {
    this.connection.console.error(`${what}: ${(error instanceof Error && error.stack) || messageOf(error)}`);
  }
}
