/**
 * Inside VS Code the colours are the theme's. Elsewhere they follow the page's `color-scheme`. Every shape is a border,
 * because forced colours remove backgrounds, and the missing order is dashed as well as red.
 */
export const PICTURE_STYLE = `
.race {
  --paper: var(--vscode-editor-background, Canvas);
  --quiet: var(--vscode-descriptionForeground, light-dark(#57606a, #a8b1bb));
  --line: var(--vscode-contrastBorder, light-dark(#8c959f, #6e7681));
  --wrong: var(--vscode-editorError-foreground, light-dark(#c4202b, #ff7b72));
  --dash: 2px dashed var(--wrong);
  margin: 16px 0; overflow-x: auto; line-height: 1.35;
}
.race table { border-collapse: separate; border-spacing: 0; width: auto; margin: 0; }
.race th, .race td { position: relative; padding: 6px 12px; border: 0; vertical-align: middle; white-space: normal; }
.race div { overflow-wrap: anywhere; unicode-bidi: isolate; }
.race code { font-family: var(--vscode-editor-font-family, monospace); color: inherit; background: none; padding: 0; }
.race thead th { padding-block: 0; text-align: center; vertical-align: bottom; }
.race thead div { padding: 4px 0; border-bottom: 2px solid var(--line); }
.race tbody th { padding-inline: 0 4px; color: var(--quiet); font-weight: normal; text-align: right; }
.race figcaption { margin-top: 8px; line-height: 1.5; }
.race .legend { color: var(--quiet); }

.race .lane { width: 24em; min-width: 8em; }
.race .lane::before { content: ""; position: absolute; inset: 0 auto 0 50%; border-left: 1px solid var(--line); }
.race .step {
  position: relative; z-index: 1; padding: 6px 10px; border: 1px solid var(--line); border-radius: 6px;
  background: var(--paper);
}
.race .source {
  display: block; margin: 3px 0; font-size: 0.88em; color: var(--quiet);
  contain: inline-size; white-space: nowrap; overflow: hidden; text-overflow: ellipsis;
}
.race .place { font-size: 0.88em; }

.race .first .step, .race .then .step { border: 2px solid var(--wrong); }
.race :is(.first, .then, .crossed, .edge)::after { content: ""; position: absolute; inset: 0; }
.race :is(.first, .then, .crossed, .top)::after { top: calc(50% - 1px); border-top: var(--dash); }
.race :is(.first, .then)::after { left: 50%; }
.race .then .step::after {
  content: ""; position: absolute; top: calc(50% - 6px); left: calc(100% + 5px); box-sizing: border-box;
  width: 12px; height: 12px; border: solid var(--wrong); border-width: 0 0 3px 3px; rotate: 45deg;
}
.race .edge::after { border-right: var(--dash); }
.race .bottom::after { bottom: calc(50% - 1px); border-bottom: var(--dash); }
.race .missing { padding: 0 4px; }
.race .missing span { writing-mode: vertical-rl; }
.race .missing, .race strong { color: var(--wrong); font-weight: bold; }
`;
