/** What the views' pages share. A page has no script, and every text in it is escaped. */
import { createHash } from "node:crypto";
import { escape } from "html-escaper";
import type { Page } from "../server/lsp/protocol";

const STYLE = `
body { max-width: 1100px; padding: 8px 24px 32px; line-height: 1.5; }
h1 { font-size: 1.5em; font-weight: 500; margin-bottom: 8px; }
h2 { font-size: 1.1em; }
pre { padding: 8px 12px; overflow-x: auto; border: 1px solid var(--vscode-panel-border); border-radius: 4px; }
pre code { padding: 0; color: inherit; background: none; }
code { font-family: var(--vscode-editor-font-family); }
table { border-collapse: collapse; margin: 8px 0; }
th, td { padding: 4px 16px 4px 0; text-align: left; }
.quiet { color: var(--vscode-descriptionForeground); }
`;

export function html({ title, style, body }: Page): string {
  const sheet = STYLE + style;
  const policy = `default-src 'none'; style-src 'sha256-${createHash("sha256").update(sheet).digest("base64")}'`;
  return `<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${escape(title)}</title><style>${sheet}</style></head>
<body>${body}</body></html>`;
}

/** Nothing if there is no text. */
export function paragraph(text: string | undefined, kind: "reason" | "quiet"): string {
  return text ? `<p class="${kind}">${escape(text)}</p>` : "";
}
