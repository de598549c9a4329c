/** Tints are mixed from the system's colours, so that the page suits a light and a dark theme. */
export const REPORT_STYLE = `
:root { color-scheme: light dark; --line: color-mix(in srgb, CanvasText 20%, Canvas); --faint: color-mix(in srgb, CanvasText 65%, Canvas); }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
code, pre { font: 0.9em/1.5 ui-monospace, monospace; }
summary { cursor: pointer; }
.error { color: color-mix(in srgb, #e5252a 80%, CanvasText); }
.warning { color: color-mix(in srgb, #d98500 70%, CanvasText); }
.note, .rule { color: var(--faint); }
.rule { font-weight: normal; margin-left: 0.5em; }
.summary { border-collapse: collapse; width: 100%; margin-bottom: 2rem; }
.summary th { text-align: left; padding-top: 1rem; }
.summary td { padding: 0.2rem 1rem 0.2rem 0; border-top: 1px solid var(--line); vertical-align: baseline; }
.summary td:not(:last-child) { white-space: nowrap; }
.finding { border-top: 1px solid var(--line); padding: 0.75rem 0; }
.finding > summary { font-weight: 600; }
.fix { margin: 0.5rem 0; }
.listing { border: 1px solid var(--line); border-radius: 4px; margin: 0.5rem 0; }
.listing > div { padding: 0.2rem 0.6rem; color: var(--faint); border-bottom: 1px solid var(--line); }
.listing pre { display: grid; margin: 0; overflow-x: auto; }
.listing i { display: inline-block; width: 5ch; margin-right: 2ch; text-align: right; font-style: normal; color: var(--faint); user-select: none; }
.listing .gap { padding-left: 4ch; color: var(--faint); }
.listing .marked { background: color-mix(in srgb, #d98500 18%, Canvas); scroll-margin-top: 30vh; }
.listing :target { outline: 2px solid Highlight; outline-offset: -2px; }
.listing .added { background: color-mix(in srgb, #1a9f45 18%, Canvas); }
.listing .removed { background: color-mix(in srgb, #e5252a 15%, Canvas); }
`;
