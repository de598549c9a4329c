/** Carries the client's changes (text, files on disk, folders) into the session. */
import type { InitializeParams } from "vscode-languageserver/node";
import { pathOf } from "./documents";
import type { Session } from "./session";

function pathsOf(items: readonly { readonly uri: string }[]): string[] {
  return items.flatMap(({ uri }) => pathOf(uri) ?? []);
}

export function initialFolders(params: InitializeParams): string[] {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- a client without workspace folders sends only these
  const { workspaceFolders, rootUri, rootPath } = params;
  if (workspaceFolders?.length) return pathsOf(workspaceFolders);
  return rootUri ? pathsOf([{ uri: rootUri }]) : rootPath ? [rootPath] : [];
}

export function followFolders({ client, projects, watchers }: Session, folders: readonly string[]): void {
  watchers.watchFolders();
  projects.changeFolders(folders, []);
  if (!client.capabilities.workspace?.workspaceFolders) return;
  client.connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
    projects.changeFolders(pathsOf(added), pathsOf(removed));
  });
}

export function followFiles({ client, documents, projects }: Session): void {
  const { connection } = client;
  connection.onDidOpenTextDocument(({ textDocument }) => {
    const document = documents.open(textDocument);
    if (!document) return;
    projects.edited(document);
    projects.arrange();
  });
  connection.onDidChangeTextDocument((params) => {
    const document = documents.change(params);
    if (document) projects.edited(document);
  });
  connection.onDidCloseTextDocument(({ textDocument }) => {
    const successor = documents.close(textDocument.uri);
    if (successor) projects.edited(successor);
    projects.arrange();
  });
  // A client that watches no files still reports its own saves.
  connection.onDidSaveTextDocument(({ textDocument }) => {
    documents.saved(textDocument.uri);
    projects.changedOnDisk(pathsOf([textDocument]));
  });
  connection.onDidChangeWatchedFiles(({ changes }) => projects.changedOnDisk(pathsOf(changes)));
}
