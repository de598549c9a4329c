import {
  type CancellationToken,
  CodeActionKind,
  type Connection,
  type ConnectionOptions,
  ErrorCodes,
  type ExecuteCommandParams,
  PositionEncodingKind,
  ResponseError,
  type ServerCapabilities,
  TextDocumentSyncKind,
  createConnection,
} from "vscode-languageserver/node";
import { productVersion } from "../workspace/assets";
import { APPLY_EDIT, Actions, type Offer, RUN_FIXTURES } from "./actions";
import { Client } from "./client";
import { Fixtures } from "./fixtures";
import { hover } from "./hover";
import { LifeCycle } from "./life-cycle";
import { validCodeAction, validHover } from "./params";
import { picturePage } from "./pictures";
import type { Status } from "./protocol";
import { rulePages } from "./rule-pages";
import { Runs } from "./runs";
import { Session } from "./session";
import { shakeForView } from "./shaking";
import { followFiles, followFolders, initialFolders } from "./sync";

const CHECK_WORKSPACE = "fencelint.server.checkWorkspace";

/** Speaks LSP on standard input and output. The process ends when the client says so, closes the pipe or dies. */
export function startServer(): void {
  const client = serve((options) => createConnection(process.stdin, process.stdout, options));
  process.on("uncaughtException", (error) => client.logFailure("Unexpected failure", error));
  process.stdout.on("error", () => process.exit(1));
}

export function serve(connect: (options: ConnectionOptions) => Connection): Client {
  const lifeCycle = new LifeCycle();
  const connection = connect({ messageStrategy: lifeCycle });
  lifeCycle.attach(connection);
  const client = new Client(connection, lifeCycle);
  const session = new Session(client);
  const runs = new Runs();
  let folders: readonly string[] = [];

  connection.onInitialize((params) => {
    client.initialize(params);
    folders = initialFolders(params);
    lifeCycle.start();
    return { capabilities: capabilities(client), serverInfo: { name: "fencelint", version: productVersion() } };
  });
  connection.onInitialized(() => followFolders(session, folders));
  connection.onShutdown(() => {
    lifeCycle.shutDown();
    session.answerWaiting();
    runs.abortAll();
  });
  followFiles(session);
  answerRequests(session, runs);
  connection.listen();
  return client;
}

function capabilities({ options, capabilities: { textDocument } }: Client): ServerCapabilities {
  return {
    positionEncoding: PositionEncodingKind.UTF16,
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    hoverProvider: true,
    codeActionProvider: textDocument?.codeAction?.codeActionLiteralSupport
      ? { codeActionKinds: [CodeActionKind.QuickFix] }
      : true,
    // VS Code would register the other two as commands of its own, which pass by the extension's check of trust.
    executeCommandProvider: {
      commands: options.extension ? [APPLY_EDIT] : [APPLY_EDIT, RUN_FIXTURES, CHECK_WORKSPACE],
    },
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  };
}

function answerRequests(session: Session, runs: Runs): void {
  const { client } = session;
  const fixtures = new Fixtures(client, runs);
  const actions = new Actions(session, fixtures);

  const check = (reload: boolean, token: CancellationToken): Promise<Status> => {
    if (reload) session.projects.reload();
    return session.settled(token);
  };
  const execute = (params: ExecuteCommandParams, token: CancellationToken): Promise<unknown> => {
    const args: readonly unknown[] = params.arguments ?? [];
    if (params.command === APPLY_EDIT && args[0]) return actions.apply(args[0] as Offer, token);
    if (params.command === RUN_FIXTURES) return fixtures.runWithMessages(args.map(String), token);
    if (params.command === CHECK_WORKSPACE) return check(true, token);
    throw new ResponseError(ErrorCodes.InvalidParams, `unknown command, or no argument for it: ${params.command}`);
  };

  client.connection.onHover(client.guard((params, token) => hover(session, fixtures, validHover(params), token)));
  client.connection.onCodeAction(client.guard((params, token) => actions.list(validCodeAction(params), token)));
  client.connection.onExecuteCommand(client.guard(execute));
  client.answer("fencelint/check", ({ reload }, token) => check(reload === true, token));
  client.answer("fencelint/roots", () => session.projects.roots());
  client.answer("fencelint/picture", (at, token) => picturePage(session, at, token));
  client.answer("fencelint/rules", ({ id }) => rulePages(id));
  client.answer("fencelint/fixtures", ({ names }) => fixtures.select(names));
  client.answer("fencelint/fixtureArms", async ({ id }) => {
    const { hazard, fixed } = await fixtures.arms(id);
    return { hazard: hazard.source, fixed: fixed.source };
  });
  client.answer("fencelint/shake", (request, token) => shakeForView(session, runs, request, token));
  client.answer("fencelint/runFixtures", ({ names, tools }, token) => fixtures.runForView(names, tools ?? {}, token));
}
