import * as vscode from "vscode";
import type { HandleDiagnosticsSignature } from "vscode-languageclient/node";

interface Held {
  readonly diagnostics: vscode.Diagnostic[];
  readonly publish: HandleDiagnosticsSignature;
  shown: boolean;
}

/**
 * VS Code checks an open JSON file against its schema by itself. While it reports faults there, the server's reports
 * of the same faults are held back, so that each is listed once.
 */
export class JsonFaults implements vscode.Disposable {
  private readonly files = new Map<string, Held>();
  private readonly listener = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) {
      const held = this.files.get(uri.toString());
      if (held?.shown === isReportedByEditor(uri)) this.handle(uri, held.diagnostics, held.publish);
    }
  });

  /** Every diagnostic from the server passes through here. */
  handle(uri: vscode.Uri, diagnostics: vscode.Diagnostic[], publish: HandleDiagnosticsSignature): void {
    const faults = uri.path.endsWith(".json") && diagnostics.length > 0;
    const shown = !faults || !isReportedByEditor(uri);
    if (faults) this.files.set(uri.toString(), { diagnostics, publish, shown });
    else this.files.delete(uri.toString());
    publish(uri, shown ? diagnostics : []);
  }

  /** For when the server stops, and its diagnostics go. */
  forget(): void {
    this.files.clear();
  }

  dispose(): void {
    this.listener.dispose();
  }
}

/** The JSON service names itself on syntax errors, and gives no source for a schema's. */
function isReportedByEditor(uri: vscode.Uri): boolean {
  return vscode.languages.getDiagnostics(uri).some(({ source = "" }) => /^(jsonc?)?$/.test(source));
}
